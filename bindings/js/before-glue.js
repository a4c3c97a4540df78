// Else the glue works out an address to load files from, which it never needs, and a page spends 2 ms on it.
ENVIRONMENT_IS_WEB = false;
