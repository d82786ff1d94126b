"""Tab-separated files that have been through a spreadsheet or a CSV writer."""

import re

_quoted = re.compile(r'"(?:[^"]|"")*+"')


def remove_quoting(lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """The lines without a spreadsheet's quoting, if the whole file bears it out.

    In a corpus, quotes are text. Only a CSV writer wraps every cell that has one, and doubles
    those inside or else wraps every row's first cell.
    """
    cells = []
    for _, line in lines:
        if '"' in line:
            found = [cell for cell in line.split("\t") if '"' in cell]
            if not all(map(_quoted.fullmatch, found)):
                return lines
            cells += found
    doubled = any('""' in cell[1:-1] for cell in cells)
    if not (doubled or all(line.startswith('"') for _, line in lines if line.strip())):
        return lines
    return [(number, "\t".join(map(_unquote, line.split("\t")))) for number, line in lines]


def _unquote(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if cell.startswith('"') else cell
