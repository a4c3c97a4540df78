#include "native/cli/cli.hpp"

int main(int count, char** words) { return tokenloom::run_cli({words + 1, words + count}); }
