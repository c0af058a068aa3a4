# The programs of the tests in this folder.
