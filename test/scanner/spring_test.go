//go:build cgo

package scanner_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/evcatalog/evcatalog/internal/pipeline"
)

const springService = `-- pom.xml --
<project><artifactId>app</artifactId>POM</project>
-- src/main/resources/application.properties --
SETTINGS
-- src/main/java/App.java --
import org.springframework.amqp.core.*;
import org.springframework.amqp.rabbit.config.*;
import org.springframework.amqp.rabbit.core.*;
import org.springframework.amqp.rabbit.listener.*;
@SpringBootApplication class App {
    @Autowired RabbitTemplate rabbit;
    @Autowired Store store;
    @Bean Declarables all() {
        var x = new FanoutExchange("x");
        Queue one = new Queue("one"), two = new Queue("two");
        return new Declarables(x, one, two, BindingBuilder.bind(one).to(x), BindingBuilder.bind(two).to(x));
    }
    public void run() { rabbit.convertAndSend("x", "k", "text"); }
    @RabbitListener(queues = "one") void one(String text, Channel channel) { BODY }
    @RabbitListener(queues = "two") void two(String text, Channel channel) { BODY }
    CODE
}
`

func TestSpringResilience(t *testing.T) {
	const (
		listener = "spring.rabbitmq.listener.simple."
		work     = "store.save(text);"
		factory  = "@Bean SimpleRabbitListenerContainerFactory rabbitListenerContainerFactory(" +
			"SimpleRabbitListenerContainerFactoryConfigurer boot, ConnectionFactory c) {" +
			"var f = new SimpleRabbitListenerContainerFactory();"
		returns   = "@PostConstruct void hear() { rabbit.setReturnsCallback(r -> {}); }"
		container = `@Bean SimpleMessageListenerContainer c() { var c = new SimpleMessageListenerContainer(); c.setQueueNames("three");` +
			` c.setMessageListener(m -> store.save(m));`
	)
	for name, c := range map[string]struct {
		rule, settings, body, code, pom string
		want                            int
	}{
		"requeues by default, once for the service": {rule: "unlimited-requeue", body: work, want: 1},
		"only logs": {rule: "unlimited-requeue", body: "log.info(text);"},
		"catches":   {rule: "unlimited-requeue", body: "try { store.save(text); } catch (Exception e) { log.error(e); }"},
		"catches and rethrows": {
			rule: "unlimited-requeue", body: "try { store.save(text); } catch (Exception e) { log.error(e); throw e; }", want: 1,
		},
		"only cleans up": {rule: "unlimited-requeue", body: "try { store.save(text); } finally { MDC.clear(); }", want: 1},
		"rejects": {
			rule: "unlimited-requeue", body: "try { store.save(text); } catch (Exception e) { throw new AmqpRejectAndDontRequeueException(e); }",
		},
		"switched off": {rule: "unlimited-requeue", body: work, settings: listener + "default-requeue-rejected=false"},
		"switched off for another type": {
			rule: "unlimited-requeue", body: work, settings: "spring.rabbitmq.listener.direct.default-requeue-rejected=false", want: 1,
		},
		"set by the deployment": {rule: "unlimited-requeue", body: work, settings: listener + "default-requeue-rejected=${REQUEUE}"},
		"set on a server": {
			rule: "unlimited-requeue", body: work,
			pom: "<dependencies><dependency><artifactId>spring-cloud-starter-config</artifactId></dependency></dependencies>",
		},
		"retries":                 {rule: "unlimited-requeue", body: work, settings: listener + "retry.enabled=true"},
		"factory switches it off": {rule: "unlimited-requeue", body: work, code: factory + "f.setDefaultRequeueRejected(false); return f; }"},
		"factory takes the settings": {
			rule: "unlimited-requeue", body: work, settings: listener + "retry.enabled=true", code: factory + "boot.configure(f, c); return f; }",
		},
		"factory passes the settings by": {
			rule: "unlimited-requeue", body: work, settings: listener + "retry.enabled=true", code: factory + "return f; }", want: 1,
		},
		"nacks by hand, in two places": {
			rule: "unlimited-requeue", body: "channel.basicNack(1, false, true);", settings: listener + "acknowledge-mode=manual", want: 2,
		},
		"nacks by hand for good": {
			rule: "unlimited-requeue", body: "channel.basicNack(1, false, false);", settings: listener + "acknowledge-mode=manual",
		},
		"prefetches by default": {rule: "no-prefetch"},
		"prefetch of 0":         {rule: "no-prefetch", settings: listener + "prefetch=0", want: 2},
		"factory's prefetch wins": {
			rule: "no-prefetch", settings: listener + "prefetch=0", code: factory + "boot.configure(f, c); f.setPrefetchCount(5); return f; }",
		},
		"container with a prefetch of 0": {rule: "no-prefetch", code: container + "c.setPrefetchCount(0); return c; }", want: 1},
		"no confirms by default":         {rule: "no-publisher-confirms", want: 1},
		"confirms":                       {rule: "no-publisher-confirms", settings: "spring.rabbitmq.publisher-confirm-type=CORRELATED"},
		"confirms of none":               {rule: "no-publisher-confirms", settings: "spring.rabbitmq.publisher-confirm-type=none", want: 1},
		"transacted": {
			rule: "no-publisher-confirms", code: "@Bean RabbitTemplate t() { var t = new RabbitTemplate(); t.setChannelTransacted(true); return t; }",
		},
		"not mandatory by default":   {rule: "not-mandatory", code: returns, want: 1},
		"returns":                    {rule: "not-mandatory", settings: "spring.rabbitmq.publisher-returns=true", code: returns},
		"returns that nothing hears": {rule: "not-mandatory", settings: "spring.rabbitmq.publisher-returns=true", want: 1},
		"returns, but mandatory is off": {
			rule: "not-mandatory", settings: "spring.rabbitmq.publisher-returns=true\nspring.rabbitmq.template.mandatory=false", code: returns, want: 1,
		},
		"mandatory by a customizer": {
			rule: "not-mandatory", code: "@Bean RabbitTemplateCustomizer c() { return t -> { t.setMandatory(true); t.setReturnsCallback(r -> {}); }; }",
		},
		"own template passes the settings": {
			rule: "not-mandatory", settings: "spring.rabbitmq.publisher-returns=true",
			code: returns + "@Bean RabbitTemplate t() { return new RabbitTemplate(); }", want: 1,
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := write(t, strings.NewReplacer("SETTINGS", c.settings, "BODY", c.body, "CODE", c.code, "POM", c.pom).Replace(springService))
			if got := findingsOf(t, dir, c.rule, "incomplete-input"); len(got) != c.want {
				t.Errorf("want %d, got %q", c.want, got)
			}
		})
	}
}

func findingsOf(t *testing.T, dir string, rules ...string) (messages []string) {
	t.Helper()
	g, err := pipeline.Run(t.Context(), pipeline.Input{Dirs: []string{dir}, Progress: func(string) {}})
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range g.Catalog.Findings {
		if slices.Contains(rules, f.Rule) {
			messages = append(messages, f.Message)
		}
	}
	return messages
}

func TestSpringDelayQueueIsNeitherUnconsumedNorADeadEnd(t *testing.T) {
	dir := write(t, fixture(t, "spring_patterns"))
	want := []string{"orders declares forgotten, but no scanned service consumes it"}
	if got := findingsOf(t, dir, "unconsumed-queue", "unmatched-binding"); !slices.Equal(got, want) {
		t.Errorf("%q", got)
	}
}

func TestSpringHeavyHandlerDoesNotHideALaterGap(t *testing.T) {
	dir := write(t, `-- src/main/java/App.java --
import org.springframework.amqp.rabbit.annotation.*;
record Event(String eventType) {}
@Component class Heavy { void run(Event e) { `+strings.Repeat("store.save(e.id());", 2000)+` } }
@Component class App {
    @Autowired RabbitTemplate rabbit;
    @Autowired Heavy heavy;
    public void run() { for (String key : List.of("a", "b", "c")) rabbit.convertAndSend("x", key, new Event(key)); }
    @RabbitListener(bindings = @QueueBinding(value = @Queue("q"), exchange = @Exchange(name = "x", type = "topic"), key = "*"))
    void on(Event e) { switch (e.eventType()) { case "a" -> heavy.run(e); case "b" -> store.save(e); default -> log.warn("?"); } }
}
`)
	want := []string{`app receives "c" but has no handler for it`}
	if got := findingsOf(t, dir, "unhandled-event", "unverified-delivery"); !slices.Equal(got, want) {
		t.Errorf("%q", got)
	}
}

func TestSpringManyThrowingHandlersDoNotHideAGap(t *testing.T) {
	var cases strings.Builder
	for i := range 100 {
		fmt.Fprintf(&cases, `case "k%d": if (store.exists(text)) return; if (store.isFull()) throw new IllegalStateException(); store.save(text); break;`, i)
	}
	dir := write(t, `-- src/main/java/App.java --
import org.springframework.amqp.rabbit.annotation.*;
@Component class App {
    @Autowired RabbitTemplate rabbit;
    @Autowired Store store;
    public void run() { for (String key : List.of("k7", "other")) rabbit.convertAndSend("x", key, "text"); }
    @RabbitListener(bindings = @QueueBinding(value = @Queue("q"), exchange = @Exchange(name = "x", type = "topic"), key = "*"))
    void on(String text, @Header("amqp_receivedRoutingKey") String key) {
        try { switch (key) { `+cases.String()+` } } catch (Exception e) { store.failed(text); }
    }
}
`)
	want := []string{`app receives "other" but has no handler for it`}
	if got := findingsOf(t, dir, "unhandled-event", "unverified-delivery"); !slices.Equal(got, want) {
		t.Errorf("%q", got)
	}
}

func TestSpringDeprecations(t *testing.T) {
	var deprecated []string
	for _, e := range scan(t, write(t, fixture(t, "spring_patterns"))).Events {
		if e.Deprecated != "" {
			deprecated = append(deprecated, e.Key)
		}
	}
	if want := []string{"user.annotated", "user.commented"}; !slices.Equal(deprecated, want) {
		t.Errorf("%q", deprecated)
	}
}

func TestAGapInGoNamesTheWordThatDecided(t *testing.T) {
	found := scan(t, write(t, program(`import "example.com/private/cards"`, `for d := range mq.Consume("q", "a", "b") {
		if cards.IsBlocked(d.Body) { continue }
		if d.RoutingKey == "a" { mq.Save(d.Body) }
	}`)))
	if got, want := found.Events[1].Deliveries[0].Decider.Message, `cards.IsBlocked is no handler: "is" only looks something up`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAGapNamesTheWordThatDecided(t *testing.T) {
	var deciders []string
	for _, e := range scan(t, write(t, fixture(t, "spring_words"))).Events {
		for _, d := range e.Deliveries {
			deciders = append(deciders, d.Decider.Message)
		}
	}
	for _, want := range []string{
		`isBlocked is no handler: "is" only looks something up`, "issueCard counts as work: no word in its name says otherwise",
	} {
		if !slices.Contains(deciders, want) {
			t.Errorf("no delivery says %q, only %q", want, deciders)
		}
	}
}
