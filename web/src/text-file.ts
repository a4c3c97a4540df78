/** The pasted text, as jobs and commands know it. */
export const textFileName = "text.txt";

export const textFile = (text: string): File => new File([text], textFileName, { type: "text/plain" });
