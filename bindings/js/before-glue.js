// Else the glue works out an address to load files from, which it never needs, and a page spends 2 ms on it.
// eslint-disable-next-line no-undef
ENVIRONMENT_IS_WEB = false;
