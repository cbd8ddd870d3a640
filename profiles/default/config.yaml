# The default scheduler solves an integer program each round, which gains nothing here.
scheduler: greedy
# Jobs' own files are scratch, with random names. Progress and results are still shown.
quiet: [rules, host]
# Their history is never used, and would pile up.
drop-metadata: true
