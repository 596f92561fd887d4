"""What chapter 6 of G. Clerici's thesis found in a full crawl, to set beside the user's data."""

CENTRALITY = "Classical, then hip-hop, lead all five centralities."
CITATION = "Mozart is credited by 11,301 artists and credits 57: he is cited, not collaborating."
SWEEP = (
    "Hip-hop overtakes classical in eigenvector centrality at 47. The model changes leader in the "
    "other measures too, and the real graph does not."
)

# Table 6.1.
OVERALL_RECIPROCITY = 0.816
MEDIAN_RECIPROCITY = {
    "african": 0.889,
    "asian": 0.866,
    "rock": 0.866,
    "avant-garde": 0.866,
    "folk": 0.845,
    "hip-hop": 0.840,
    "pop": 0.833,
    "latin": 0.816,
    "caribbean": 0.816,
    "jazz": 0.804,
    "soul-rnb": 0.791,
    "country": 0.783,
    "electronic": 0.775,
    "easy-listening": 0.747,
    "classical": 0.693,
    "blues": 0.655,
}
RECIPROCITY = (
    f"Median reciprocity is {OVERALL_RECIPROCITY:.3f} overall, {MEDIAN_RECIPROCITY['hip-hop']:.3f} "
    f"in hip-hop and {MEDIAN_RECIPROCITY['classical']:.3f} in classical."
)
