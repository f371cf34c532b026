package maths

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// symbols gives the character of each command that stands for one.
var symbols = sync.OnceValue(func() map[string]rune {
	all := map[string]rune{}
	for entry := range strings.FieldsSeq(`
		alphaα betaβ gammaγ deltaδ epsilonϵ varepsilonε zetaζ etaη thetaθ varthetaϑ iotaι kappaκ lambdaλ muμ nuν xiξ piπ varpiϖ rhoρ
		varrhoϱ sigmaσ varsigmaς tauτ upsilonυ phiϕ varphiφ chiχ psiψ omegaω GammaΓ DeltaΔ ThetaΘ LambdaΛ XiΞ PiΠ SigmaΣ UpsilonΥ
		PhiΦ PsiΨ OmegaΩ pm± mp∓ times× div÷ cdot⋅ ast∗ star⋆ circ∘ bullet∙ oplus⊕ ominus⊖ otimes⊗ odot⊙ cup∪ cap∩ setminus∖ wedge∧
		land∧ vee∨ lor∨ le≤ leq≤ ge≥ geq≥ leqslant⩽ geqslant⩾ ne≠ neq≠ lt< gt> approx≈ equiv≡ sim∼ simeq≃ cong≅ propto∝ ll≪ gg≫ in∈
		notin∉ ni∋ subset⊂ supset⊃ subseteq⊆ supseteq⊇ perp⊥ parallel∥ mid∣ nmid∤ prec≺ succ≻ vdash⊢ models⊨ triangleq≜ coloneqq≔
		to→ rightarrow→ leftarrow← gets← leftrightarrow↔ Rightarrow⇒ Leftarrow⇐ Leftrightarrow⇔ implies⟹ iff⟺ mapsto↦ uparrow↑
		downarrow↓ longrightarrow⟶ longleftarrow⟵ Longrightarrow⟹ Longleftrightarrow⟺ rightleftharpoons⇌ infty∞ partial∂ nabla∇
		forall∀ exists∃ nexists∄ neg¬ lnot¬ emptyset∅ varnothing∅ hbarℏ ellℓ Reℜ Imℑ alephℵ angle∠ triangle△ square□ blacksquare■
		degree° prime′ dagger† top⊤ bot⊥ therefore∴ because∵ checkmark✓ ldots… dots… cdots⋯ vdots⋮ ddots⋱ colon: langle⟨ rangle⟩
		lfloor⌊ rfloor⌋ lceil⌈ rceil⌉ lbrace{ rbrace} lbrack[ rbrack] vert| lvert| rvert| Vert‖ lVert‖ rVert‖ |‖ backslash\ {{ }} %%
		$$ && ## __ sum∑ prod∏ coprod∐ bigcup⋃ bigcap⋂ bigoplus⨁ bigotimes⨂ bigvee⋁ bigwedge⋀ varkappaϰ impliedby⟸ Longleftarrow⟸
		longleftrightarrow⟷ longmapsto⟼ hookrightarrow↪ hookleftarrow↩ twoheadrightarrow↠ Uparrow⇑ Downarrow⇓ updownarrow↕ nearrow↗
		searrow↘ nwarrow↖ swarrow↙ rightleftarrows⇄ leftrightarrows⇆ rightsquigarrow⇝ leadsto⇝ nrightarrow↛ nRightarrow⇏ lesssim≲
		gtrsim≳ leqq≦ geqq≧ nleq≰ ngeq≱ nless≮ ngtr≯ nsim≁ ncong≇ nparallel∦ asymp≍ doteq≐ approxeq≊ preceq⪯ succeq⪰ subsetneq⊊
		supsetneq⊋ nsubseteq⊈ sqsubseteq⊑ sqsupseteq⊒ dashv⊣ vDash⊨ bowtie⋈ ltimes⋉ rtimes⋊ sqcup⊔ sqcap⊓ uplus⊎ oslash⊘ diamond⋄
		ddagger‡ veebar⊻ smallsetminus∖ cdotp⋅ Box□ Diamond◊ bigtriangleup△ measuredangle∡ complement∁ wp℘ imathı jmathȷ S§ pounds£
		euro€ yen¥ intercal⊺ dotsc… dotso… dotsb⋯ llbracket⟦ rrbracket⟧ bigsqcup⨆ biguplus⨄ bigodot⨀ heartsuit♡ spadesuit♠ clubsuit♣
		diamondsuit♢ sharp♯ flat♭ int∫ iint∬ iiint∭ oint∮`) {
		runes := []rune(entry)
		all[string(runes[:len(runes)-1])] = runes[len(runes)-1]
	}
	return all
})

// Lists of commands, with a space on either side of each.
const (
	functions = " sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh coth log ln lg exp deg dim ker hom arg " +
		"sech csch arccot arcsec arccsc "
	bounded = " lim limsup liminf max min sup inf det gcd Pr argmax argmin " // their scripts go below
)

func among(list, name string) bool { return strings.Contains(list, " "+name+" ") }

var classMembers = [...]string{
	operator: "∑∏∐⋃⋂⨁⨂⋁⋀⨆⨄⨀∫∬∭∮",
	binary:   "+−±∓×÷⋅·∗⋆∘∙⊕⊖⊗⊙∪∩∖∧∨⋉⋊⊔⊓⊎⊘⋄⊻",
	relation: "=<>:≤≥⩽⩾≠≈≡∼≃≅∝≪≫∈∉∋⊂⊃⊆⊇∥∣∤≺≻⊢⊨≜≔→←↔⇒⇐⇔⟹⟺↦↑↓⟶⟵⇌⟸⟷⟼↪↩↠⇑⇓↕↗↘↖↙⇄⇆⇝↛⇏≲≳≦≧≰≱≮≯≁≇∦≍≐≊⪯⪰⊊⊋⊈⊑⊒⊣⋈∴∵",
	opening:  "([{⟨⌊⌈⟦", closing: ")]}⟩⌋⌉⟧!", punctuation: ",;",
}

func classOf(r rune) class {
	for i, members := range classMembers {
		if strings.ContainsRune(members, r) {
			return class(i)
		}
	}
	return ordinary
}

// classOfCommand returns the class of a command whose character alone has a different class.
func classOfCommand(name string) (class, bool) {
	switch name {
	case "perp":
		return relation, true
	case "colon":
		return punctuation, true
	case "lvert", "lVert":
		return opening, true
	case "rvert", "rVert":
		return closing, true
	}
	return ordinary, false
}

// alphabet is a style of letters, named by the code point of its A.
type alphabet rune

const (
	upright      alphabet = 'A'
	bold         alphabet = 0x1D400
	italic       alphabet = 0x1D434
	boldItalic   alphabet = 0x1D468
	doubleStruck alphabet = 0x1D538
	sansSerif    alphabet = 0x1D5A0
	monospace    alphabet = 0x1D670
)

func alphabetOf(command string) (alphabet, bool) {
	a, ok := map[string]alphabet{
		"mathrm": upright, "mathbf": bold, "mathit": italic, "boldsymbol": boldItalic, "bm": boldItalic, "pmb": boldItalic,
		"mathcal": 0x1D49C, "mathscr": 0x1D49C,
		"mathfrak": 0x1D504, "mathbb": doubleStruck, "mathsf": sansSerif, "mathtt": monospace,
	}[command]
	return a, ok
}

// letter returns r in the alphabet.
func (a alphabet) letter(r rune) rune {
	isBold := a == bold || a == boldItalic
	variant := slices.Index([]rune("ϵϑϰϕϱϖ"), r)
	switch {
	case a == upright:
		return r
	case r >= '0' && r <= '9':
		zero := map[alphabet]rune{bold: 0x1D7CE, boldItalic: 0x1D7CE, doubleStruck: 0x1D7D8, sansSerif: 0x1D7E2, monospace: 0x1D7F6}[a]
		return cmp.Or(zero, '0') + r - '0'
	case r >= 'Α' && r <= 'Ω' && isBold:
		return 0x1D6A8 + r - 'Α'
	case r >= 'α' && r <= 'ω' && isBold:
		return 0x1D736 + r - 'α'
	case r >= 'α' && r <= 'ω':
		return 0x1D6FC + r - 'α'
	case variant >= 0 && isBold:
		return 0x1D750 + rune(variant)
	case variant >= 0:
		return 0x1D716 + rune(variant)
	case r > unicode.MaxASCII || !unicode.IsLetter(r):
		return r
	}
	// Unicode encoded these letters before it added the maths alphabets, which have gaps in their place.
	earlier := []rune(map[alphabet]string{
		italic: "hℎ", 0x1D49C: "BℬEℰFℱHℋIℐLℒMℳRℛeℯgℊoℴ", 0x1D504: "CℭHℌIℑRℜZℨ",
		doubleStruck: "CℂHℍNℕPℙQℚRℝZℤ",
	}[a])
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
