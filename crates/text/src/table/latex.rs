//! Text for LaTeX. Greek, symbols and Latin letters need no package, under any engine.

use std::borrow::Cow;

use super::escape::substitute;

/// Each character, followed by how a formula writes it.
const SYMBOLS: &str = r"<< >> || −{-} ·{\cdot} ×\times ÷\div ±\pm ≤\le ≥\ge ≠\ne ≈\approx ≡\equiv
    ∘\circ ⋮\vdots °{}^\circ ′{}' ″{}'' ‖\| ∞\infty ∂\partial ∇\nabla √\surd ∑\Sigma ∏\Pi ∫\int ∆\Delta
    ∈\in ∩\cap ∪\cup ∧\wedge ∨\vee ∝\propto ∼\sim ⋅\cdot ←\leftarrow →\rightarrow ↑\uparrow
    ↓\downarrow ↔\leftrightarrow ⇒\Rightarrow ℓ\ell ✓\surd ✗\times ★\star
    α\alpha β\beta γ\gamma δ\delta ε\varepsilon ϵ\epsilon ζ\zeta η\eta θ\theta ϑ\vartheta ι\iota
    κ\kappa λ\lambda μ\mu µ\mu ν\nu ξ\xi οo π\pi ρ\rho σ\sigma ς\varsigma τ\tau υ\upsilon φ\varphi ϕ\phi
    χ\chi ψ\psi ω\omega ά\acute\alpha έ\acute\varepsilon ή\acute\eta ί\acute\iota ό\acute{o}
    ύ\acute\upsilon ώ\acute\omega ϊ\ddot\iota ϋ\ddot\upsilon
    Α\mathrm{A} Β\mathrm{B} Γ\Gamma Δ\Delta Ε\mathrm{E} Ζ\mathrm{Z} Η\mathrm{H} Θ\Theta Ι\mathrm{I}
    Κ\mathrm{K} Λ\Lambda Μ\mathrm{M} Ν\mathrm{N} Ξ\Xi Ο\mathrm{O} Π\Pi Ρ\mathrm{P} Σ\Sigma Τ\mathrm{T}
    Υ\Upsilon Φ\Phi Χ\mathrm{X} Ψ\Psi Ω\Omega
    ⁺^{+} ⁻^{-} ⁿ^{n} ⁰^{0} ¹^{1} ²^{2} ³^{3} ⁴^{4} ⁵^{5} ⁶^{6} ⁷^{7} ⁸^{8} ⁹^{9}
    ᵢ_{i} ⱼ_{j} ₖ_{k} ₙ_{n} ₊_{+} ₋_{-} ₀_{0} ₁_{1} ₂_{2} ₃_{3} ₄_{4} ₅_{5} ₆_{6} ₇_{7} ₈_{8} ₉_{9}";

/// What pdfLaTeX has only in its second encoding.
const IN_T1: &str = "«»‹›„‚ÐðÞþĄąĘęĮįŲųĐđŊŋ";

/// Control characters stand for each `$` until neighbouring formulas have been joined.
const OPEN: char = '\u{1}';
const CLOSE: char = '\u{2}';

fn symbol(c: char) -> Option<&'static str> {
    if c.is_ascii() && !"<>|".contains(c) {
        return None;
    }
    SYMBOLS.split_ascii_whitespace().find_map(|entry| entry.strip_prefix(c))
}

/// A comment to go before these texts, if pdfLaTeX alone cannot set them.
pub fn needs<'a>(texts: impl IntoIterator<Item = &'a str>) -> &'static str {
    let is_known = |c: char| {
        let is_latin = c <= 'ž' && !"ĦħĸĿŀŉŦŧ".contains(c) || "ȘșȚț".contains(c);
        is_latin || "–—‘’“”‹›„‚…†‡•‰€℃№™".contains(c) || symbol(c).is_some()
    };
    let remark =
        "% Needs XeLaTeX or LuaLaTeX and a font for its script; for Chinese, \\usepackage{ctex}.\n";
    if texts.into_iter().flat_map(str::chars).all(is_known) { "" } else { remark }
}

pub(super) fn words(text: &str) -> Cow<'_, str> {
    let escaped = substitute(text, |c| {
        Some(match c {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{c}").into(),
            // Bare, these would be taken as an argument of the `\\` that ends the row above.
            '[' | '*' => format!("{{{c}}}").into(),
            '\\' => "\\textbackslash{}".into(),
            '~' => "\\textasciitilde{}".into(),
            '^' => "\\textasciicircum{}".into(),
            '…' => "\\ldots{}".into(),
            _ if !c.is_ascii() && IN_T1.contains(c) => {
                format!("{{\\ifdefined\\Umathchar\\else\\fontencoding{{T1}}\\selectfont\\fi {c}}}")
                    .into()
            }
            _ => format!("{OPEN}{}{CLOSE}", symbol(c)?).into(),
        })
    });
    if !escaped.contains([OPEN, '-']) {
        return escaped;
    }
    // Neighbouring symbols share one formula, and the digits of an index one subscript.
    let (mut joined, mut script) = (String::new(), None);
    for piece in escaped.split(&format!("{CLOSE}{OPEN}")) {
        match piece.split_at_checked(2) {
            Some((opening, rest)) if Some(opening) == script => {
                joined.pop();
                joined += rest;
            }
            // An empty base keeps two scripts of one kind apart.
            Some(("_{" | "^{", _)) if script.is_some() => joined.extend([" {}", piece]),
            _ => joined.extend([if joined.is_empty() { "" } else { " " }, piece]),
        }
        let last = piece.rsplit(OPEN).next().unwrap_or_default();
        script = last.get(..2).filter(|opening| matches!(*opening, "_{" | "^{"));
    }
    joined.replace([OPEN, CLOSE], "$").replace("--", "-{}-").into()
}
