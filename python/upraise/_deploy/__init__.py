"""A model as a folder of files, which Python loads and a C program runs."""
