"""What was read, how arcs were made, and what a reader must know before trusting the rest."""

import pandas as pd

from ..analysis import Analysis
from ..blocks import Columns, Fold, Parts, Table
from ..wording import counted, listed, numeral, percent, sentences

GOOD_COVERAGE = 0.8
MAX_SOURCES_NAMED = 3
MAX_SKIPPED_SHOWN = 50


def what_was_read(analysis: Analysis) -> Parts:
    graph, summary = analysis.graph, analysis.graph.summary
    yield sentences(
        "An artist credits another when the second is named on a song in the first's discography. "
        "Each such pair is one arc of the network, however many songs lie behind it."
        if graph.directed
        else "The input links artists without saying who credits whom, so each link counts as a "
        "credit both ways.",
        *summary.notes,
    )
    if summary.owner in ("first", "mixed"):
        yield (
            "Spotify lists a classical work's composer first. So where a song belongs to its first "
            "artist, a composer credits the performers, which is the reverse of the thesis's data."
        )

    uncredited = analysis.artists[["in_degree", "out_degree"]].eq(0).all(axis=1).sum()
    coverage = {
        "a popularity": graph.artists["popularity"].count(),
        "a genre label": graph.artists["genres"].to_numpy(bool).sum(),
        "a super-genre": len(analysis.labelled),
        "no credit, given or received": uncredited,
    }
    rows = [(what, n, percent(n / max(graph.n_artists, 1))) for what, n in coverage.items()]
    tables = {
        "Files": pd.DataFrame(summary.files_by_kind()).rename(columns=str.capitalize),
        "What is known of the artists": pd.DataFrame(rows, columns=["With", "Artists", "Share"]),
        "Skipped, dropped or guessed": pd.DataFrame(
            summary.counts.items(), columns=["What happened", "Count"]
        ),
    }
    yield Columns([Table(caption, table) for caption, table in tables.items() if len(table)])
    if summary.skipped:
        shown = pd.DataFrame(summary.skipped[:MAX_SKIPPED_SHOWN]).rename(columns=str.capitalize)
        note = "summary.json lists them all." * (len(shown) < len(summary.skipped))
        not_read = f"{counted(len(summary.skipped), 'file')} held no dump."
        yield Fold("Skipped files", not_read, [Table("Not read", shown, note)])
    if len(analysis.labelled):
        yield (
            "Genre labels are sorted into broad super-genres, which this page calls genres. An "
            "artist can belong to several, and counts in each. The built-in sorting rules are "
            "model-labelled."
        )


def byline(analysis: Analysis) -> str:
    summary = analysis.graph.summary
    origins = list(dict.fromkeys(entry["name"].split("/")[0] for entry in summary.files))
    if len(origins) > MAX_SOURCES_NAMED + 1:
        origins[MAX_SOURCES_NAMED:] = [f"{len(origins) - MAX_SOURCES_NAMED:,} other files"]
    return sentences(
        f"From {listed(origins)}." if origins else "",
        f"Tracks released by {summary.until}." if summary.until else "",
    )


def totals(analysis: Analysis) -> dict[str, str]:
    graph = analysis.graph
    shown = {"Artists": numeral(graph.n_artists)}
    if graph.directed:
        shown |= {"Credits": numeral(graph.n_arcs), "Returned": percent(analysis.returned_share)}
    else:
        shown["Links"] = numeral(graph.n_arcs // 2)
    return shown | {"With a genre": percent(len(analysis.labelled) / max(graph.n_artists, 1))}


def caveats(analysis: Analysis) -> list[str]:
    summary, accuracy = analysis.graph.summary, analysis.scores.attrs
    coverage = len(analysis.labelled) / max(analysis.graph.n_artists, 1)
    applies = {
        "This data is synthetic. Its artists and credits are invented, so the findings say "
        "nothing about real music.": summary.synthetic,
        "This looks like a sample, such as playlists, charts or chosen artists. A sample lacks "
        "most discographies, so it is far less reciprocal than a full crawl like the thesis's, and "
        "the two do not compare like for like.": analysis.looks_sampled,
        f"Findings on genres rest on the {percent(coverage)} of artists who have one, and who may "
        "not be typical.": 0 < coverage < GOOD_COVERAGE,
        "The input is undirected, so citation cannot be told from collaboration.": (
            not analysis.graph.directed
        ),
        "An artist's popularity is that of their most popular track.": (
            summary.popularity == "track"
        ),
        "An artist's genres are those of their tracks.": summary.genres == "track",
        "Closeness, Lin and harmonic centrality are estimates, with a typical error of "
        f"{percent(accuracy['error'])} in the last.": not accuracy["exact"],
    }
    return [caveat for caveat, true in applies.items() if true]
