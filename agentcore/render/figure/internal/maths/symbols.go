package maths

import (
	"strings"
	"sync"
	"unicode"
)

// symbols gives the character of each command that stands for one.
var symbols = sync.OnceValue(func() map[string]rune {
	all := map[string]rune{}
	for entry := range strings.FieldsSeq(`
		alphaα betaβ gammaγ deltaδ epsilonϵ varepsilonε zetaζ etaη thetaθ varthetaϑ iotaι kappaκ lambdaλ muμ nuν xiξ piπ varpiϖ rhoρ varrhoϱ
		sigmaσ varsigmaς tauτ upsilonυ phiϕ varphiφ chiχ psiψ omegaω GammaΓ DeltaΔ ThetaΘ LambdaΛ XiΞ PiΠ SigmaΣ UpsilonΥ PhiΦ PsiΨ OmegaΩ
		pm± mp∓ times× div÷ cdot⋅ ast∗ star⋆ circ∘ bullet∙ oplus⊕ ominus⊖ otimes⊗ odot⊙ cup∪ cap∩ setminus∖ wedge∧ land∧ vee∨ lor∨
		le≤ leq≤ ge≥ geq≥ leqslant⩽ geqslant⩾ ne≠ neq≠ lt< gt> approx≈ equiv≡ sim∼ simeq≃ cong≅ propto∝ ll≪ gg≫ in∈ notin∉ ni∋ subset⊂ supset⊃
		subseteq⊆ supseteq⊇ perp⊥ parallel∥ mid∣ nmid∤ prec≺ succ≻ vdash⊢ models⊨ triangleq≜ coloneqq≔ to→ rightarrow→ leftarrow← gets←
		leftrightarrow↔ Rightarrow⇒ Leftarrow⇐ Leftrightarrow⇔ implies⟹ iff⟺ mapsto↦ uparrow↑ downarrow↓ longrightarrow⟶ longleftarrow⟵
		Longrightarrow⟹ Longleftrightarrow⟺ rightleftharpoons⇌ infty∞ partial∂ nabla∇ forall∀ exists∃ nexists∄ neg¬ lnot¬ emptyset∅ varnothing∅
		hbarℏ ellℓ Reℜ Imℑ alephℵ angle∠ triangle△ square□ blacksquare■ degree° prime′ dagger† top⊤ bot⊥ therefore∴ because∵ checkmark✓
		ldots… dots… cdots⋯ vdots⋮ ddots⋱ colon: langle⟨ rangle⟩ lfloor⌊ rfloor⌋ lceil⌈ rceil⌉ lbrace{ rbrace} lbrack[ rbrack] vert| lvert| rvert|
		Vert‖ lVert‖ rVert‖ |‖ backslash\ {{ }} %% $$ && ## __ sum∑ prod∏ coprod∐ bigcup⋃ bigcap⋂ bigoplus⨁ bigotimes⨂ bigvee⋁ bigwedge⋀
		int∫ iint∬ iiint∭ oint∮`) {
		runes := []rune(entry)
		all[string(runes[:len(runes)-1])] = runes[len(runes)-1]
	}
	return all
})

// Lists of commands, with a space on either side of each.
const (
	functions = " sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh coth log ln lg exp deg dim ker hom arg mod bmod "
	bounded   = " lim limsup liminf max min sup inf det gcd Pr argmax argmin " // their scripts go below
	ignored   = " displaystyle textstyle scriptstyle nonumber notag hline rm bf it ! "
)

func among(list, name string) bool { return strings.Contains(list, " "+name+" ") }

func classOf(r rune) class {
	for i, members := range []string{
		operator: "∑∏∐⋃⋂⨁⨂⋁⋀∫∬∭∮", binary: "+−±∓×÷⋅∗⋆∘∙⊕⊖⊗⊙∪∩∖∧∨", relation: "=<>:≤≥⩽⩾≠≈≡∼≃≅∝≪≫∈∉∋⊂⊃⊆⊇∥∣∤≺≻⊢⊨≜≔→←↔⇒⇐⇔⟹⟺↦↑↓⟶⟵⇌",
		opening: "([{⟨⌊⌈", closing: ")]}⟩⌋⌉!", punctuation: ",;",
	} {
		if strings.ContainsRune(members, r) {
			return class(i)
		}
	}
	return ordinary
}

// alphabet is a style of letters, named by the code point of its A.
type alphabet rune

const (
	upright alphabet = 'A'
	bold    alphabet = 0x1D400
	italic  alphabet = 0x1D434
)

func alphabetOf(command string) (alphabet, bool) {
	a, ok := map[string]alphabet{
		"mathrm": upright, "mathbf": bold, "mathit": italic, "boldsymbol": 0x1D468, "bm": 0x1D468, "mathcal": 0x1D49C, "mathscr": 0x1D49C,
		"mathfrak": 0x1D504, "mathbb": 0x1D538, "mathsf": 0x1D5A0, "mathtt": 0x1D670,
	}[command]
	return a, ok
}

// letter returns r in the alphabet.
func (a alphabet) letter(r rune) rune {
	switch {
	case a == upright:
		return r
	case r >= 'α' && r <= 'ω':
		return 0x1D6FC + r - 'α'
	case r > unicode.MaxASCII || !unicode.IsLetter(r):
		return r
	}
	// Unicode had these before it had the alphabets, and left holes for them.
	earlier := []rune(map[alphabet]string{italic: "hℎ", 0x1D49C: "BℬEℰFℱHℋIℐLℒMℳRℛeℯgℊoℴ", 0x1D504: "CℭHℌIℑRℜZℨ", 0x1D538: "CℂHℍNℕPℙQℚRℝZℤ"}[a])
	for i := 0; i < len(earlier); i += 2 {
		if earlier[i] == r {
			return earlier[i+1]
		}
	}
	if r >= 'a' {
		return rune(a) + 26 + r - 'a'
	}
	return rune(a) + r - 'A'
}
