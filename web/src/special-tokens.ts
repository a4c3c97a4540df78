/** With these, one vocabulary serves every objective. */
export const specialTokens = ["[PAD]", "[CLS]", "[SEP]", "[MASK]", "<|endoftext|>"];
