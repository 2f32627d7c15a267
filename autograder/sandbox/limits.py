"""What a worker may use. `docs/security.md` states these figures."""

MB = 2**20

MEMORY = 1024 * MB  # beyond what the loaded libraries take
FILE_SIZE = 64 * MB
OPEN_FILES = 64
DISK = 256 * MB
DISK_ENTRIES = 2000
THREADS = 64
PRINTED = 20_000  # characters kept of a cell's output
PRINTED_IN_TEST = MB  # characters that one call passes on to a test that captures them
MODULE_NAME = 40  # characters
PICTURES = 10  # kept for each cell
MESSAGE = 32 * MB
DEPTH = 100  # of nested containers in a value
INTEGER_BITS = 200_000
DECIMAL_EXPONENT = 10_000
