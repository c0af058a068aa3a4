# clshim check
