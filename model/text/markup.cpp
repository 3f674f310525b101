#include "text/markup.h"

#include "text/unicode.h"

#include <iomanip>
#include <map>
#include <sstream>

namespace cnm::inline text {
namespace {

/// By LaTeX's default font encoding and its companion, which lack the Polish ogonek and Iceland's letters.
bool isSetByPdflatex(char32_t letter)
{
    const auto isAnyOf = [letter](std::u32string_view letters) {
        return letters.find(letter) != std::u32string_view::npos;
    };
    return (letter < 0x17F && !isAnyOf(U"ÐÞðþĄąĘęĮįŲųĐđĦħĸĿŀŉŊŋŦŧ")) || isAnyOf(U"ȘșȚț–—‘’“”†‡•…‰€™");
}

std::string latexOf(char32_t letter, std::string_view bytes)
{
    static const std::map<char32_t, std::string> commands{{'\\', "\\textbackslash{}"},
                                                          {'~', "\\textasciitilde{}"},
                                                          {'^', "\\textasciicircum{}"},
                                                          {'<', "\\textless{}"},
                                                          {'>', "\\textgreater{}"},
                                                          {'|', "\\textbar{}"},
                                                          {'[', "{[}"},
                                                          {'*', "{*}"},
                                                          {U'„', ",,"}};
    static const std::map<char32_t, std::string> symbols{{U'α', "\\alpha"},
                                                         {U'β', "\\beta"},
                                                         {U'γ', "\\gamma"},
                                                         {U'δ', "\\delta"},
                                                         {U'ε', "\\varepsilon"},
                                                         {U'ζ', "\\zeta"},
                                                         {U'η', "\\eta"},
                                                         {U'θ', "\\theta"},
                                                         {U'ι', "\\iota"},
                                                         {U'κ', "\\kappa"},
                                                         {U'λ', "\\lambda"},
                                                         {U'μ', "\\mu"},
                                                         {U'ν', "\\nu"},
                                                         {U'ξ', "\\xi"},
                                                         {U'ο', "o"},
                                                         {U'π', "\\pi"},
                                                         {U'ρ', "\\rho"},
                                                         {U'ς', "\\varsigma"},
                                                         {U'σ', "\\sigma"},
                                                         {U'τ', "\\tau"},
                                                         {U'υ', "\\upsilon"},
                                                         {U'φ', "\\varphi"},
                                                         {U'χ', "\\chi"},
                                                         {U'ψ', "\\psi"},
                                                         {U'ω', "\\omega"},
                                                         {U'Γ', "\\Gamma"},
                                                         {U'Δ', "\\Delta"},
                                                         {U'Θ', "\\Theta"},
                                                         {U'Λ', "\\Lambda"},
                                                         {U'Ξ', "\\Xi"},
                                                         {U'Π', "\\Pi"},
                                                         {U'Σ', "\\Sigma"},
                                                         {U'Υ', "\\Upsilon"},
                                                         {U'Φ', "\\Phi"},
                                                         {U'Ψ', "\\Psi"},
                                                         {U'Ω', "\\Omega"},
                                                         {U'Α', "\\mathrm{A}"},
                                                         {U'Β', "\\mathrm{B}"},
                                                         {U'Ε', "\\mathrm{E}"},
                                                         {U'Ζ', "\\mathrm{Z}"},
                                                         {U'Η', "\\mathrm{H}"},
                                                         {U'Ι', "\\mathrm{I}"},
                                                         {U'Κ', "\\mathrm{K}"},
                                                         {U'Μ', "\\mathrm{M}"},
                                                         {U'Ν', "\\mathrm{N}"},
                                                         {U'Ο', "\\mathrm{O}"},
                                                         {U'Ρ', "\\mathrm{P}"},
                                                         {U'Τ', "\\mathrm{T}"},
                                                         {U'Χ', "\\mathrm{X}"},
                                                         {U'≥', "\\geq"},
                                                         {U'≤', "\\leq"},
                                                         {U'≠', "\\neq"},
                                                         {U'≈', "\\approx"},
                                                         {U'∞', "\\infty"},
                                                         {U'→', "\\rightarrow"},
                                                         {U'←', "\\leftarrow"},
                                                         {U'↔', "\\leftrightarrow"},
                                                         {U'⇒', "\\Rightarrow"},
                                                         {U'√', "\\surd"},
                                                         {U'∑', "\\sum"},
                                                         {U'∈', "\\in"},
                                                         {U'∼', "\\sim"},
                                                         {U'≡', "\\equiv"},
                                                         {U'∆', "\\Delta"},
                                                         {U'′', "\\prime"},
                                                         {U'ℓ', "\\ell"},
                                                         {U'∗', "\\ast"},
                                                         {U'⊕', "\\oplus"},
                                                         {U'⊗', "\\otimes"},
                                                         {U'∂', "\\partial"},
                                                         {U'∇', "\\nabla"},
                                                         {U'↑', "\\uparrow"},
                                                         {U'↓', "\\downarrow"},
                                                         {U'−', "-"},
                                                         {U'«', "\\ll"},
                                                         {U'»', "\\gg"},
                                                         {U'₀', "_0"},
                                                         {U'₁', "_1"},
                                                         {U'₂', "_2"},
                                                         {U'₃', "_3"},
                                                         {U'₄', "_4"},
                                                         {U'₅', "_5"},
                                                         {U'₆', "_6"},
                                                         {U'₇', "_7"},
                                                         {U'₈', "_8"},
                                                         {U'₉', "_9"}};
    if (commands.contains(letter)) {
        return commands.at(letter);
    }
    if (symbols.contains(letter)) {
        return "\\ensuremath{" + symbols.at(letter) + "}";
    }
    if (letter < ' ' || (letter >= 0x7F && letter < 0xA0) || (letter >= 0x2000 && letter <= 0x200B) ||
        letter == 0x202F) {
        return " ";
    }
    if (isSetByPdflatex(letter)) {
        return (bytes.find_first_of("&%$#_{}") == 0 ? "\\" : "") + std::string(bytes);
    }
    std::ostringstream either; // Only XeTeX and LuaTeX have \Umathchar.
    either << "\\ifdefined\\Umathchar " << bytes << "\\else{[}U+" << std::hex << std::uppercase << std::setw(4)
           << std::setfill('0') << static_cast<uint32_t>(letter) << "]\\fi{}";
    return either.str();
}

} // namespace

std::string latexText(const std::string& text)
{
    return withEachLetter(composed(text), latexOf);
}

std::string fitForXml(const std::string& text)
{
    return withEachLetter(text, [](char32_t letter, std::string_view bytes) {
        const bool isAllowed = letter < ' ' ? bytes.find_first_of("\t\n\r") == 0 : letter != 0xFFFE && letter != 0xFFFF;
        return std::string(isAllowed ? bytes : "\uFFFD");
    });
}

} // namespace cnm::inline text
