"""One module or package a suite. Its `NEEDS` lists what to install before it runs."""
