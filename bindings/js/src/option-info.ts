/** One option, as the core declares it. */
export interface OptionInfo {
  /** As in JavaScript: "maxLength". */
  readonly name: string;
  /** As on the command line, without the dashes: "max-length". */
  readonly flag: string;
  readonly kind: "flag" | "integer" | "number" | "text" | "choice" | "list";
  readonly help: string;
  /** The heading that the option is listed under. */
  readonly group: string;
  /** Missing if there is none, or if the help says how it is worked out. */
  readonly default?: boolean | number | string;
  /** For integers and numbers. A bound above 2^53 is rounded. */
  readonly minimum?: number;
  readonly maximum?: number;
  readonly choices?: readonly string[];
  /** The choice that `true` stands for, if it may be given. */
  readonly bareValue?: string;
  /** Whether it decides bytes of the output, and so stands in the manifest. */
  readonly recorded: boolean;
}
