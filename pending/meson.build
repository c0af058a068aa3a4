# The model of unfinished commands, which the trace and the capture layer share.
