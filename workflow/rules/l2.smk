# Needs a plan. Finds each file's @s words, then makes the per-word and per-pair tables.


use rule compare as l2_per_word with:
    wildcard_constraints:
        job=driver.keys_of("l2_morphotag"),


use rule aggregate as l2_per_pair with:
    wildcard_constraints:
        job=driver.keys_of("l2_morphotag"),
    localrule: True
