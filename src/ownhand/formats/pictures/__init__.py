"""Photos, scans and the pages of PDFs, as pixels."""
