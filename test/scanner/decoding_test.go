//go:build cgo

package scanner_test

import (
	"strings"
	"testing"

	"github.com/evcatalog/evcatalog/internal/rules"
)

const springEnds = `-- shop/build.gradle --
plugins { id 'org.springframework.boot' version 'BOOT' }
dependencies { implementation 'org.springframework.boot:spring-boot-starter-amqp' }
-- shop/src/main/java/post/Shop.java --
package post;
import org.springframework.amqp.rabbit.core.*;
import org.springframework.amqp.support.converter.*;
record Sent(String id) SUPER {}
@SpringBootApplication class Shop {
    @Autowired RabbitTemplate rabbit;
    WRITER
    @PostMapping void send() { rabbit.convertAndSend("parcels", new Sent("1")); }
}
-- depot/build.gradle --
plugins { id 'org.springframework.boot' version 'BOOT' }
dependencies { implementation 'org.springframework.boot:spring-boot-starter-amqp' }
-- depot/src/main/java/post/Depot.java --
package post;
import org.springframework.amqp.rabbit.annotation.*;
import org.springframework.amqp.support.converter.*;
record Sent(String id) SUPER {}
@SpringBootApplication @RabbitListener(queues = "parcels") class Depot {
    @Autowired Store store;
    READER
    @RabbitHandler void on(Sent sent) { store.save(sent.id()); }
}
`

func TestWhatSpringCanDecode(t *testing.T) {
	json := func(arguments string) string {
		return "@Bean MessageConverter json() { return new Jackson2JsonMessageConverter(" + arguments + "); }"
	}
	const serializable = "implements java.io.Serializable"
	const allowing = `@Bean MessageConverter own() { var c = new SimpleMessageConverter(); c.addAllowedListPatterns("post.*"); return c; }`
	for name, c := range map[string]struct{ boot, super, writer, reader, want string }{
		"JSON at both ends":          {"3.3.0", "", json(""), json(""), ""},
		"JSON at one end":            {"3.3.0", "", json(""), "", "error: it is sent as JSON or the like"},
		"objects to a JSON reader":   {"3.3.0", serializable, "", json(""), "error: it is sent as a serialized Java object"},
		"not Serializable":           {"3.3.0", "", "", "", "error: Sent is not Serializable"},
		"objects, before the list":   {"2.6.0", serializable, "", "", ""},
		"objects with no list":       {"3.3.0", serializable, "", "", "warning: Spring's default converter does not trust the class post.Sent"},
		"objects on the list":        {"3.3.0", serializable, "", allowing, ""},
		"no trusted package":         {"4.1.0", "", json(""), json(""), "warning: Spring's JSON converter does not trust"},
		"its package is trusted":     {"4.1.0", "", json(""), json(`"post"`), ""},
		"another package is trusted": {"3.3.0", "", json(""), json(`"mail"`), "error: Spring's JSON converter does not trust"},
		"a converter of the team's": {"3.3.0", "", json(""), "@Bean MessageConverter own() { return new Own(); } class Own implements MessageConverter {}",
			""},
	} {
		t.Run(name, func(t *testing.T) {
			source := strings.NewReplacer("BOOT", c.boot, "SUPER", c.super, "WRITER", c.writer, "READER", c.reader).Replace(springEnds)
			found := scan(t, write(t, source))
			rules.Check(found, rules.Settings{})
			got := ""
			for _, f := range found.Findings {
				if f.Rule == "undecodable-message" {
					got += string(f.Severity) + ": " + f.Related[0].Message
				}
			}
			if !strings.HasPrefix(got, c.want) || (got == "") != (c.want == "") {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
