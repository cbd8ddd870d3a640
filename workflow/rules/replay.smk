# Needs a plan. Replays each recording, then gathers the reports and one summary table.


use rule compare as replay with:
    wildcard_constraints:
        job=driver.keys_of("utr_alignment", "utseg_replay"),


use rule aggregate as summarize_replays with:
    wildcard_constraints:
        job=driver.keys_of("utr_alignment", "utseg_replay"),
    localrule: True
