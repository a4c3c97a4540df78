#!/usr/bin/env bash
# Makes BERT training shards from sample.txt, then shows one example. Usage: demo.sh [PATH_TO_TOKENLOOM]
set -euo pipefail

tokenloom=${1:-tokenloom}
sample=$(dirname "${BASH_SOURCE[0]}")/sample.txt
tokenizer=google-bert/bert-base-uncased
output=$(mktemp -d)
trap 'rm -rf "$output"' EXIT

options=(--tokenizer "$tokenizer" --max-length 48 --mask word --dupe-factor 10)
echo "\$ tokenloom mlm examples/sample.txt ${options[*]} --output shards"
"$tokenloom" mlm "$sample" "${options[@]}" --output "$output/shards" 2>&1

# The same examples again as JSON Lines, which a shell can take apart.
"$tokenloom" mlm "$sample" "${options[@]}" --output "$output/lines" --format jsonl --quiet
example=$(head -n 1 "$output/lines/part-000.jsonl")
field() { sed -E "s/.*\"$1\":(\[[^]]*\]|[0-9]+).*/\1/; s/(,0)+\]/]/" <<<"$example"; }
decode() { "$tokenloom" decode - --tokenizer "$tokenizer"; }

echo
echo "The first example:"
echo "Input      $(field input_ids | decode)"
echo "Answers    $(field masked_lm_ids | decode)"
echo "Positions  $(field masked_lm_positions)"
echo "Label      $(field next_sentence_labels) (0: the second segment follows the first; 1: it is from another document)"
