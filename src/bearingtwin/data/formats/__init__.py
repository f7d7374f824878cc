"""One module a file format. Each turns a file into tables, and imports its library only when it is called."""
