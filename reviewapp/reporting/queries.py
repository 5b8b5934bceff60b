"""The query of each view.

PostgreSQL replaces a view only by one with the same columns and types, and perhaps more at the end. Users rely on that
too: never rename, reorder or remove a column.
"""

from typing import NamedTuple


class Dialect(NamedTuple):
    """Patterns for what the two databases spell differently. Each takes an expression as `{0}`."""

    uuid: str
    array_elements: str
    """A table with the column `value`."""
    object_entries: str
    """A table with the columns `key` and `value`."""
    concatenation: str

    def joined(self, json_array: str) -> str:
        """The array's texts with | between them, as in the downloads."""
        elements = self.array_elements.format(json_array)
        return f"(SELECT coalesce({self.concatenation}(value, '|'), '') FROM {elements})"


DIALECTS = {
    "postgresql": Dialect("{0}", "jsonb_array_elements_text({0}::jsonb)", "jsonb_each_text({0})", "string_agg"),
    "sqlite": Dialect(
        "substr({0}, 1, 8) || '-' || substr({0}, 9, 4) || '-' || substr({0}, 13, 4) || '-' || substr({0}, 17, 4)"
        " || '-' || substr({0}, 21)",
        "json_each({0})",
        "json_each({0})",
        "group_concat",
    ),
}

_BLINDED_SOURCES = """
    SELECT holder.source_id
    FROM review_review unclosed
    JOIN extracts_extract studied ON studied.id = unclosed.extract_id
    JOIN extracts_extract holder ON holder.sha256 = studied.sha256
    WHERE unclosed.blind AND unclosed.state <> 'closed'
    UNION
    SELECT source_id FROM extracts_blindinglock
"""
"""The sources that have an open study's file, and those that its reviewers are locked out of for sharing its items."""


def view_queries(vendor: str) -> dict[str, str]:
    sql = DIALECTS[vendor]
    return {
        "reporting_rankings": _rankings(sql),
        "reporting_samples": _samples(sql),
        "reporting_verdicts": _verdicts(sql),
        "reporting_findings": _findings(sql),
    }


def _of_unblinded_sources(sql: Dialect, *, columns: str, tables: str, extract_id: str, where: str = "TRUE") -> str:
    """Every view is made here, so that none can forget the open studies."""
    return f"""
        SELECT
            CAST(source.name AS text) AS source_name,
            {sql.uuid.format("data.public_id")} AS extract_id,
            CAST(data.name AS text) AS extract_name,
            data.created_at AS imported_at,
            {columns}
        FROM {tables}
        JOIN extracts_extract data ON data.id = {extract_id}
        JOIN extracts_source source ON source.id = data.source_id
        WHERE {where} AND source.id NOT IN ({_BLINDED_SOURCES})
    """


def _rankings(sql: Dialect) -> str:
    # A reason can quote any column that its detector saw, not only the suspect ones.
    saw_withheld_columns = f"""
        SELECT r.id
        FROM rankings_ranking r
        JOIN rankings_listing l ON l.id = r.listing_id
        JOIN extracts_extract e ON e.id = r.extract_id
        JOIN extracts_source s ON s.id = e.source_id
        CROSS JOIN {sql.object_entries.format("s.column_uses")} uses
        WHERE uses.value IN ('hidden', 'dropped')
            AND uses.key IN (SELECT value FROM {sql.array_elements.format("l.columns")})
    """
    return _of_unblinded_sources(
        sql,
        columns=f"""
            {sql.uuid.format("ranking.public_id")} AS ranking_id,
            CAST(ranking.detector AS text) AS detector,
            ranking.created_at AS ranked_at,
            item.rank AS rank,
            item.source_id AS source_id,
            item.row + 1 AS position,
            item.site AS site,
            item.score AS score,
            {sql.joined("explanation.fields")} AS fields,
            CASE WHEN ranking.id NOT IN ({saw_withheld_columns}) THEN explanation.english END AS reason
        """,
        tables="""
            rankings_ranking ranking
            JOIN rankings_listeditem item ON item.listing_id = ranking.listing_id
            JOIN rankings_listedexplanation explanation
                ON explanation.listing_id = item.listing_id AND explanation.number = item.explanation
        """,
        extract_id="ranking.extract_id",
    )


def _of_drawn_items(sql: Dialect, *, columns: str, draws: str, tables: str, where: str = "TRUE") -> str:
    return _of_unblinded_sources(
        sql,
        columns=f"""
            {sql.uuid.format("study.public_id")} AS study_id,
            CAST(study.name AS text) AS study_name,
            study.closed_at AS closed_at,
            draw.source_id AS source_id,
            draw.row + 1 AS position,
            CAST(site.slug AS text) AS site,
            CAST(item.answer AS text) AS final_answer,
            CAST(coalesce(nullif(item.outcome, ''), 'unjudged') AS text) AS outcome,
            {columns}
        """,
        tables=f"""
            {draws} draw
            JOIN review_item item ON item.id = draw.item_id
            JOIN review_review study ON study.id = item.review_id
            JOIN accounts_site site ON site.id = item.site_id
            {tables}
        """,
        extract_id="study.extract_id",
        where=f"{where} AND study.id NOT IN (SELECT review_ptr_id FROM review_study WHERE discarded)",
    )


def _samples(sql: Dialect) -> str:
    return _of_drawn_items(
        sql,
        columns=f"""
            CAST(coalesce(ranking.detector, 'random') AS text) AS sample,
            {sql.uuid.format("ranking.public_id")} AS ranking_id,
            CASE WHEN ranking.id IS NULL THEN draw.weight END AS weight,
            EXISTS (
                SELECT 1 FROM review_verdict v WHERE v.item_id = item.id AND v.current AND v.origin = 'simulated'
            ) AS simulated
        """,
        draws="review_draw",
        tables="""
            JOIN review_sample sample ON sample.id = draw.sample_id
            LEFT JOIN rankings_ranking ranking ON ranking.id = sample.ranking_id
        """,
    )


def _verdicts(sql: Dialect) -> str:
    return _of_drawn_items(
        sql,
        columns=f"""
            CAST(expert.username AS text) AS expert,
            CAST(verdict.answer AS text) AS answer,
            {sql.joined("verdict.fields")} AS fields,
            verdict.note AS note,
            verdict.details AS details,
            CAST(verdict.origin AS text) AS origin,
            verdict.adjudicating AS adjudicating,
            verdict.created_at AS given_at
        """,
        draws="(SELECT DISTINCT d.item_id, d.row, d.source_id FROM review_draw d)",
        tables="""
            JOIN review_verdict verdict ON verdict.item_id = item.id
            LEFT JOIN accounts_user expert ON expert.id = verdict.expert_id
        """,
        where="verdict.current",
    )


def _findings(sql: Dialect) -> str:
    return _of_unblinded_sources(
        sql,
        columns="""
            finding.source_id AS source_id,
            finding.row + 1 AS position,
            CAST(site.slug AS text) AS site,
            CAST(item.answer AS text) AS answer,
            finding.fields AS fields,
            finding.note AS note,
            CAST(coalesce(follow_up.status, 'open') AS text) AS status,
            finding.simulated AS simulated,
            item.settled_at AS judged_at
        """,
        tables="""
            reporting_copiedfinding finding
            JOIN review_item item ON item.id = finding.item_id
            LEFT JOIN findings_followup follow_up ON follow_up.standing_id = finding.standing_id
                AND (finding.superseded_at IS NULL OR follow_up.changed_at > finding.superseded_at)
            JOIN accounts_site site ON site.id = item.site_id
        """,
        extract_id="finding.extract_id",
        where="item.answer = finding.answer",
    )
