package spring

import (
	"regexp"
	"strings"
)

const gradleProject = `project\s*\(\s*(?:path\s*[:=]\s*)?["'](?:[^"']*:)?([\w.-]+)["']`

var (
	gradleComment = regexp.MustCompile(`(?m)(^|\s)(//.*|/\*(?s:.*?)\*/)`)
	// gradleWord matches a configuration, or a project or an artifact that the latest configuration takes.
	gradleWord = regexp.MustCompile(`\b(api|implementation|compile|compileOnly|runtimeOnly|classpath|annotationProcessor|test[A-Z]\w*|\w+Test[A-Z]\w*)\b|` +
		gradleProject + `|projects\.(?:\w+\.)*(\w+)|["'][\w.-]+:([\w.-]+)`)
	gradleShipped = regexp.MustCompile(`^(api|implementation|compile|compileOnly|runtimeOnly)$`)
	gradleBlock   = regexp.MustCompile(`(?m)^\s*` + gradleProject + `\s*\)\s*\{`)
	gradleName    = regexp.MustCompile(`rootProject\.name\s*=\s*["']([^"']+)`)
)

// gradleNeeds gives what a build script depends on, and by project what its project(':name') { } blocks add.
func gradleNeeds(script string) (own []string, below map[string][]string) {
	script, below = gradleComment.ReplaceAllString(script, " "), map[string][]string{}
	var outside strings.Builder
	for block := gradleBlock.FindStringSubmatchIndex(script); block != nil; block = gradleBlock.FindStringSubmatchIndex(script) {
		name, body := plain(script[block[2]:block[3]]), script[block[1]-1:]
		end := max(closing(body), 0)
		below[name] = append(below[name], shippedNeeds(body[:end])...)
		outside.WriteString(script[:block[0]])
		script = body[end:]
	}
	return shippedNeeds(outside.String() + script), below
}

func shippedNeeds(script string) (needs []string) {
	shipped := false
	for _, word := range gradleWord.FindAllStringSubmatch(script, -1) {
		if word[1] != "" {
			shipped = gradleShipped.MatchString(word[1])
		} else if shipped {
			needs = append(needs, word[2]+word[3]+word[4])
		}
	}
	return needs
}
