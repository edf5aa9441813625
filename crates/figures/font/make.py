"""Remake rosenblatt-sans.ttf from Noto Sans CJK SC.

Needs `pip install fonttools` and Debian's fonts-noto-cjk, or the path of NotoSansCJK-Regular.ttc
as the argument. The result holds GB2312, Latin-1, Greek and a little mathematics, as TrueType
outlines, which the run-time subsetter needs.
"""

import sys
from pathlib import Path

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.transformPen import TransformPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTCollection

DEBIAN_FONT = "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc"
EXTRA = "−–—←→≤≥≈‖…"
SMALL = 0.62
# Noto Sans CJK lacks most raised and lowered digits, so they are drawn from the plain ones.
SHIFTS = {"₀₁₂₃₄₅₆₇₈₉": -130, "⁰¹²³⁴⁵⁶⁷⁸⁹": 370}


def characters() -> set[str]:
    pairs = (bytes([high, low]) for high in range(0xA1, 0xF8) for low in range(0xA1, 0xFF))
    gb2312 = "".join(pair.decode("gb2312", "ignore") for pair in pairs)
    return {*gb2312, *map(chr, range(0x20, 0x17F)), *EXTRA}


def main() -> None:
    collection = TTCollection(sys.argv[1] if len(sys.argv) > 1 else DEBIAN_FONT)
    source = next(f for f in collection if f["name"].getDebugName(1) == "Noto Sans CJK SC")
    cmap, outlines = source.getBestCmap(), source.getGlyphSet()

    recipes = {ord(c): (cmap[ord(c)], 1.0, 0) for c in characters() if ord(c) in cmap}
    for digits, shift in SHIFTS.items():
        recipes |= {ord(c): (cmap[ord("0") + i], SMALL, shift) for i, c in enumerate(digits)}
    recipes[ord("⁻")] = (cmap[ord("−")], SMALL, 370)
    # The Chinese middle dot is a full character wide, too wide for a·y.
    recipes[ord("·")] = (cmap[ord(".")], 1.0, 230)

    names = {code: f"uni{code:04X}" for code in sorted(recipes)}
    named = {".notdef": (".notdef", 1.0, 0)} | {names[code]: recipes[code] for code in names}
    glyphs, metrics = {}, {}
    for name, (original, scale, shift) in named.items():
        pen = TTGlyphPen(None)
        quadratic = Cu2QuPen(pen, max_err=2.0, reverse_direction=True)
        outlines[original].draw(TransformPen(quadratic, (scale, 0, 0, scale, 0, shift)))
        glyphs[name] = glyph = pen.glyph()
        glyph.recalcBounds(None)
        metrics[name] = (round(outlines[original].width * scale), glyph.xMin)

    builder = FontBuilder(1000, isTTF=True)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap(names)
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(metrics)
    builder.setupHorizontalHeader(ascent=950, descent=-250)
    builder.setupNameTable(
        {
            "familyName": "Rosenblatt Sans",
            "styleName": "Regular",
            "copyright": source["name"].getDebugName(0),
            "licenseDescription": "SIL Open Font License, Version 1.1",
        },
        mac=False,
    )
    builder.setupOS2(version=4, fsType=0, usWinAscent=950, usWinDescent=250)
    builder.setupPost(keepGlyphNames=False)
    head = builder.font["head"]
    head.created = head.modified = source["head"].modified
    builder.font.recalcTimestamp = False
    builder.save(Path(__file__).with_name("rosenblatt-sans.ttf"))


if __name__ == "__main__":
    main()
