"""Small helpers that know nothing of rules.

compiled.py   Compiles kernels with numba, caches them, and runs them on threads.
sources.py    Finds the source files that a module depends on, for the keys of caches.
folders.py    Finds the user's cache folder.
names.py      Compares and prints the names of items and columns.
notebook.py   Shows results in a notebook.
progress.py   Logs the progress of long steps.
stopwatch.py  Measures a stage's time and memory.
"""
