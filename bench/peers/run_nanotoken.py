import nanotoken
from protocol import CORPUS, THREADS, TOKENIZER, report

tokenizer = nanotoken.Tokenizer(TOKENIZER)
source = nanotoken.JsonlFileSource([CORPUS], field="text")
report(
    lambda: tokenizer.encode_files(source, add_special_tokens=False, parallel=THREADS > 1), lambda rows: rows
)
