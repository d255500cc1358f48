"""What `verify` found, as text, a sheet, JSON, and the kernels' part of the HTML page."""
