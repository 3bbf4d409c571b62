"""What the suites share: installs, isolation, a stub model and drivers of the hosts."""
