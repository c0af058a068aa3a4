"""Draws bar charts, one under another. A shorter bar is better."""

from html import escape

WIDTH, LABELS, LONGEST, ROW = 640, 190, 390, 22
PEERS = ("ocl-icd", "Khronos", "intercept")


def svg(panels):
    parts, y = [], 0
    for title, bars in panels.items():
        y += 32
        parts.append(f'<text x="10" y="{y}" font-weight="bold">{escape(title)}</text>')
        for name, value in bars.items():
            y += ROW
            length = round(LONGEST * value / max(bars.values()))
            colour = "#9aa3ad" if name.startswith(PEERS) else "#1f6fc5"
            parts += [
                f'<text x="{LABELS - 8}" y="{y}" text-anchor="end">{escape(name)}</text>',
                f'<rect x="{LABELS}" y="{y - 13}" width="{length}" height="16" fill="{colour}"/>',
                f'<text x="{LABELS + length + 6}" y="{y}">{value:.0f}</text>',
            ]
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y + 16}"'
        ' font-family="sans-serif" font-size="13">'
    )
    return "\n".join([head, '<rect width="100%" height="100%" fill="white"/>', *parts, "</svg>\n"])
