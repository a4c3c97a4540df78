declare module "virtual:vocabulary" {
  const tokenizerJson: string;
  export default tokenizerJson;
}

interface ImportMetaEnv {
  /** Replaces https://huggingface.co. */
  readonly TOKENLOOM_WEB_HUB?: string;
}
