/** "max-length" becomes "maxLength". */
export function camelCase(flag: string): string {
  return flag.replace(/-([a-z0-9])/g, (_, letter: string) => letter.toUpperCase());
}

/** "maxLength" becomes "max-length". */
export function kebabCase(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

/** Respells the flags in a message of the core as options. What the message quotes stays as it is. */
export function respell(message: string): string {
  return message.replace(/"[^"]*"|(?<![^\s(])--(no-)?(\w+(?:-\w+)*)/g, (match, no?: string, flag?: string) =>
    flag === undefined ? match : `\`${camelCase(flag)}${no ? ": false" : ""}\``,
  );
}
