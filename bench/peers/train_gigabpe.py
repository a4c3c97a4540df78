import gigabpe
from training_protocol import OPTIONS, OUTPUT, TEXT, THREADS, report

report(
    lambda: gigabpe.train_tokenizer(
        [TEXT], output=OUTPUT, pretokenizer="bytelevel", threads=THREADS, **OPTIONS
    )
)
