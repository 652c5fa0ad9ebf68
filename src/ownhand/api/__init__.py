"""The public functions, one module each, so that a command imports only what it uses."""
