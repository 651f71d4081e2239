package mmspec

import (
	"slices"
	"strings"
	"sync"
	"unicode"
)

// There is no lexicon here, only endings and short lists of the words that metamodels favour. A word
// that they do not know passes as a noun. One that can be several things passes as each.

const (
	auxiliaries = `is are was were has have had can cannot may must should shall will does do needs`
	particles   = `about after against at before between by for from in into of on onto over through to under with within`
	// verbs are seldom anything else.
	verbs = `accept activate add adjoin allow apply assign attach begin belong calculate carry choose compose compute connect consist
		constrain consume contain convert create declare define delete deliver depend derive describe destroy disable emit employ enable
		enclose enter evaluate exclude execute exist expect expose extend follow forbid generate get give go hide ignore implement
		include inherit initialize instantiate invoke know lend live locate manage marry modify notify obey observe occupy override
		own perform precede produce provide realize receive redefine refer refine remove represent require resolve satisfy see select sell
		send serve specify succeed supervise take teach validate verify write`
	// nounVerbs are as often nouns.
	nounVerbs = `access block call cause change check clear close control copy cover display drive edit end export feed filter fire flow
		force guard handle hold host import insert lead link load lock log make map mark match merge move need offer open order play point
		print process read reference release repeat report request reset return review run save set show sort start stop store subset
		support target test throw trace track transfer trigger update use visit wait work`
	participles = `bound built chosen done drawn frozen given held hidden kept known made paid seen sent shown sold taken written`
	// adjectives are seldom anything else.
	adjectives = `active asynchronous available big busy dirty dynamic empty external final inactive internal large lazy mandatory new
		old optional private public ready required small static strict synchronous transient unique valid virtual visible volatile`
	// nounAdjectives are as often nouns.
	nounAdjectives = `abstract atomic composite concrete constant current default executable first free full global initial last left local main
		native next open parallel previous primary primitive read right terminal variable`
	// oddNouns only look like something else.
	oddNouns = `bed bread cable feed need seed shed speed table timetable vegetable`
	// singulars only look plural.
	singulars = `alias atlas bias canvas gas lens news series species`
	plurals   = `children criteria feet indices matrices men mice people teeth vertices women`
	// synonyms has a group between commas.
	synonyms = `author writer, automobile car, begin start, bathroom restroom toilet washroom, buyer client customer purchaser,
		category kind sort type, child kid, company firm, connection link, corridor hall hallway, arc edge, employee worker, end finish,
		entrance entry, error fault mistake, film movie, directory folder, goal objective, home house dwelling, human person,
		identifier id, image picture, instructor teacher, invoice bill, job task, livingroom lounge, location place, node vertex,
		remark comment note, pupil student, rule law, road street, shop store, state status, seller vendor, doctor physician,
		journey trip, aircraft airplane plane, lift elevator, stair staircase, article paper, attribute property, sum total`
)

// meanings numbers the groups of synonyms from 1.
var meanings = sync.OnceValue(func() map[string]int {
	groups := map[string]int{}
	for i, group := range strings.Split(synonyms, ",") {
		for word := range strings.FieldsSeq(group) {
			groups[word] = i + 1
		}
	}
	return groups
})

func in(list, word string) bool {
	for listed := range strings.FieldsSeq(list) {
		if listed == word {
			return true
		}
	}
	return false
}

// splitWords parts a name at humps, digits and signs, and lowers it: XMLFileName2 is xml, file, name.
func splitWords(name string) (words []string) {
	runes, start := []rune(name), 0
	for i := 0; i <= len(runes); i++ {
		isLetter := i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsMark(runes[i]))
		hump := isLetter && i > start && unicode.IsUpper(runes[i]) &&
			(!unicode.IsUpper(runes[i-1]) || i+1 < len(runes) && unicode.IsLower(runes[i+1]) && string(runes[i+1:]) != "s")
		if (hump || !isLetter) && i > start {
			words, start = append(words, strings.ToLower(string(runes[start:i]))), i
		}
		if !isLetter {
			start = i + 1
		}
	}
	return words
}

// hasHumps reports whether a name is letters and digits alone, and begins in the case given. A script
// without cases passes as both.
func hasHumps(name string, upper bool) bool {
	for i, r := range name {
		if i == 0 && (!unicode.IsLetter(r) || upper && unicode.IsLower(r) || !upper && unicode.IsUpper(r)) ||
			!unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) {
			return false
		}
	}
	return name != ""
}

func mentions(words, others []string) bool {
	for i := 0; len(others) > 0 && i+len(others) <= len(words); i++ {
		if slices.Equal(words[i:i+len(others)], others) {
			return true
		}
	}
	return false
}

// areSynonyms reports whether two names differ, and only in words that mean the same.
func areSynonyms(a, b []string) bool {
	group := meanings()
	same := func(x, y string) bool { return x == y || group[x] != 0 && group[x] == group[y] }
	if len(a) != len(b) && min(len(a), len(b)) == 1 && max(len(a), len(b)) == 2 {
		a, b = []string{strings.Join(a, "")}, []string{strings.Join(b, "")}
	}
	return !slices.Equal(a, b) && slices.EqualFunc(a, b, same)
}

// inflects reports whether a word is one of a list, with one of some endings.
func inflects(list, word string, endings ...string) bool {
	for _, ending := range endings {
		stem, ok := strings.CutSuffix(word, ending)
		n := len(stem)
		if ok && n > 1 && (in(list, stem) || ending != "" && ending != "s" && (in(list, stem+"e") ||
			stem[n-1] == 'i' && in(list, stem[:n-1]+"y") || stem[n-1] == stem[n-2] && in(list, stem[:n-1]))) {
			return true
		}
	}
	return false
}

func endsIn(word string, endings ...string) bool {
	return !in(oddNouns, word) && slices.ContainsFunc(endings, func(ending string) bool { return len(word) > len(ending)+1 && strings.HasSuffix(word, ending) })
}

func isParticiple(word string) bool { return in(participles, word) || endsIn(word, "ed") }

// isVerbPhrase goes by the first word: owns, isActive, writtenBy.
func isVerbPhrase(words []string) bool {
	first := words[0]
	if isParticiple(first) {
		return len(words) == 1 || in(particles, words[len(words)-1])
	}
	return in(auxiliaries, first) || inflects(verbs, first, "", "s", "es") || inflects(nounVerbs, first, "", "s", "es") || endsIn(first, "izes", "ify", "ifies")
}

func isOnlyAdjective(word string) bool {
	return in(adjectives, word) || isParticiple(word) || !in(nounAdjectives, word) && endsIn(word, "able", "ible", "ous", "less", "ful")
}

func isAdjectivePhrase(words []string) bool {
	last := words[len(words)-1]
	return !in(auxiliaries, words[0]) && (isOnlyAdjective(last) || in(nounAdjectives, last) || endsIn(last, "ive", "ic", "ary", "ional"))
}

// isNounPhrase goes by the head, which is the last word before any particle: dateOfBirth, ownedRule.
func isNounPhrase(words []string) bool {
	if in(auxiliaries, words[0]) || inflects(verbs, words[0], "", "s", "es") || in(particles, words[len(words)-1]) {
		return false
	}
	return !isOnlyAdjective(head(words))
}

func head(words []string) string {
	if at := slices.IndexFunc(words[1:], func(word string) bool { return in(particles, word) }); at >= 0 {
		return words[at]
	}
	return words[len(words)-1]
}

func isPlural(words []string) bool {
	word := head(words)
	return in(plurals, word) || endsIn(word, "s") && !endsIn(word, "ss", "us", "is", "ics") && !in(singulars, word) && len(word) > 3
}
