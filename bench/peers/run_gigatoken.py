import gigatoken
from protocol import CORPUS, THREADS, TOKENIZER, report

tokenizer = gigatoken.Tokenizer(TOKENIZER)
source = gigatoken.JsonlFileSource([CORPUS], field="text")
report(lambda: tokenizer.encode_files(source, parallel=THREADS > 1), lambda rows: rows)
