"""What the page takes. The command line takes more."""

UPLOAD_MB = 200
FILES = 2000
SECONDS = 20
RATE_HZ = 102_400
DEFECTS = 4
