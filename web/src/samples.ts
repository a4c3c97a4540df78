import code from "../samples/code.txt?raw";
import dialogue from "../samples/dialogue.txt?raw";
import languages from "../samples/languages.txt?raw";
import prose from "../samples/prose.txt?raw";

export const samples = {
  Prose: prose.trimEnd(),
  Languages: languages.trimEnd(),
  Code: code.trimEnd(),
  Dialogue: dialogue.trimEnd(),
};
