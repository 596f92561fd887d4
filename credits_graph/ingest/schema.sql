-- Every reader fills these two tables. `file` is a position in the list of sources.
CREATE TABLE tracks (
    file INTEGER,
    skip VARCHAR,  -- Why the row is left out, if it is.
    id VARCHAR,
    title VARCHAR,
    isrc VARCHAR,
    released VARCHAR,
    popularity DOUBLE,
    genres VARCHAR[],
    artist_ids VARCHAR[],
    artist_names VARCHAR[],
    album_artist_ids VARCHAR[],
    album_artist_names VARCHAR[],
    -- For names.py, which mends lists that were cut inside a name, and adds guests.
    separator VARCHAR,
    has_every_id BOOLEAN,
    has_bare_commas BOOLEAN,
    artist_count INTEGER,
    guests_in_title BOOLEAN
);

CREATE TABLE artists (
    file INTEGER,
    id VARCHAR,
    name VARCHAR,
    popularity DOUBLE,
    followers DOUBLE,
    genres VARCHAR[],
    is_roster BOOLEAN  -- Whether the row may be a node without being credited.
);

-- Characters 160 and 12288 are the no-break and the ideographic space.
CREATE MACRO trimmed(cell) AS
    nullif(trim(replace(cell, chr(160), ' '), e' \t\r\n' || chr(12288)), '');

-- The apostrophe is the one that keeps a spreadsheet from running a name as a formula.
CREATE MACRO clean(name) AS nfc_normalize(trimmed(
    CASE WHEN name ^@ '''' THEN regexp_replace(name, '^''(\s*[=+@-])', '\1') ELSE name END
));

-- An id may come as a URI or a link.
CREATE MACRO bare(id) AS CASE
    WHEN contains(id, 'spotify')
    THEN regexp_replace(id, '^(?:spotify:|https?://.*/)(?:artist|track)s?[:/](\w+).*', '\1')
    ELSE id
END;

-- Most ids are plain, and a spreadsheet may have turned 57 into 57.0.
CREATE MACRO clean_id(id) AS CASE
    WHEN regexp_full_match(id, '\w+') THEN id
    ELSE regexp_replace(bare(clean(id)), '^(\d+)\.0+$', '\1')
END;

-- Never applied to names: NA, None and null are artists.
CREATE MACRO present(cell) AS CASE
    WHEN lower(trim(cell))
        NOT IN ('', '-', 'na', 'n/a', '#n/a', '<na>', 'nan', 'none', 'null', '\n', 'undefined')
    THEN trim(cell)
END;

CREATE MACRO as_number(cell) AS try_cast(replace(cell, ',', '.') AS DOUBLE);

-- A count is whole, so groups of three digits are thousands in any locale.
CREATE MACRO as_count(cell) AS CASE
    WHEN regexp_full_match(cell, '\s*\d{1,3}([,.''\pZ]\d{3})+([.,]00?)?\s*')
    THEN regexp_replace(cell, '[.,]00?\s*$|\D', '', 'g')::DOUBLE
    ELSE as_number(cell)
END;

-- The Web API gives followers as {"href": null, "total": 5}.
CREATE MACRO total(cell) AS CASE
    WHEN cell ^@ '{' THEN regexp_extract(cell, 'total[''"]:\s*([^,}]*)', 1) ELSE cell
END;

-- Why a row is no song of the catalogue, if it is not.
CREATE MACRO not_a_song(uri, is_local) AS CASE
    WHEN uri ^@ 'spotify:local:' OR lower(is_local) IN ('true', '1') THEN 'local files'
    WHEN contains(uri, ':episode:') OR contains(uri, '/episode/') THEN 'podcast episodes'
END;

-- The list parser. A literal is a list as Python, JSON, NumPy or R prints it. Its items are
-- strings, or objects from which `key` is taken.
CREATE MACRO is_literal(cell) AS regexp_full_match(
    cell,
    '(?s)\s*(?:(?:[\[{]|c?\()\s*(?:(?:\w+,\s*)*u?[''"].*[''"].*|\{.*\}\s*,?\s*)[\])}]'
    || '|\[(?:\s|,|None|null|nan|NaN)*\])\s*'
);
CREATE MACRO has_objects(cell) AS regexp_matches(cell, '^\s*\[?\s*\{\s*u?[''"]\w+[''"]:');
CREATE MACRO token() AS 'u?''(?:[^''\\]|\\.)*''|u?"(?:[^"\\]|\\.)*"|[\w.]+';
CREATE MACRO literal_items(cell, key) AS list_transform(
    CASE
        WHEN contains(cell, '{') AND has_objects(cell)
        THEN regexp_extract_all(cell, '[''"]' || key || '[''"]:\s*(' || token() || ')', 1)
        ELSE regexp_extract_all(if(cell ^@ 'c', cell[2:], cell), token())
    END,
    lambda item: CASE
        WHEN contains(item, '\') OR item ^@ 'u''' OR item ^@ 'u"' THEN unescaped(item)
        WHEN item ^@ '''' OR item ^@ '"' THEN item[2:-2]
        ELSE present(item)
    END
);

-- Anything else is cut at `pattern`, but for commas that a backslash escapes. A blank item
-- stays, to keep names in step with their ids.
CREATE MACRO items(cell, key, pattern) AS CASE
    WHEN is_literal(cell) THEN literal_items(cell, key)
    WHEN trim(cell) <> '' THEN [
        replace(item, chr(31), ',')
        FOR item IN regexp_split_to_array(replace(cell, '\,', chr(31)), pattern)
    ]
END;

-- Ids and genres hold no punctuation, so any separator will do.
CREATE MACRO labels(cell, key) AS CASE
    WHEN is_literal(cell) THEN literal_items(cell, key)
    WHEN present(cell) IS NOT NULL
    THEN [present(item) FOR item IN regexp_split_to_array(trim(cell, '[] '), '[,;|]')]
END;

-- One song under its re-releases: without case, punctuation, guests or a note on the edition.
CREATE MACRO song_title(title) AS coalesce(nullif(regexp_replace(
    lower(nfc_normalize(title)),
    '[(\[](?:feat|ft|featuring|with)\b[^)\]]*[)\]]| (?:feat\.?|ft\.|featuring) [^-(\[]*'
    || '|(?: [-–—] |[(\[])[^-()\[\]]*\b(?:re-?master\w*|deluxe|bonus track|explicit|clean|edited'
    || '|(?:album|single|lp|mono|stereo) version|anniversary|reissue|mono$|stereo$)\b[^-()\[\]]*'
    || '|[\pP\pZ]',
    '', 'g'
), ''), title);
