package asked

import (
	"encoding/json"
	"fmt"

	"github.com/hashicorp/go-cty/cty"
	ctyjson "github.com/hashicorp/go-cty/cty/json"
	"github.com/hashicorp/go-cty/cty/msgpack"
	"google.golang.org/grpc/status"

	"bridgefuzz/probe/failure"
	"bridgefuzz/probe/provider"
)

// Provider is a binary, or one for each SDK.
type Provider struct {
	servers   []*server
	resources map[string]resource
}

// server is started again whenever a question kills it.
type server struct {
	command []string
	running *plugin
}

type resource struct {
	server    *server
	valueType cty.Type
}

// Question asks for a plan if it has a Prior, which may be null. Otherwise it asks whether Config is valid.
type Question struct {
	Resource string          `json:"resource"`
	Config   json.RawMessage `json:"config"`
	Prior    json.RawMessage `json:"prior"`
	Proposed json.RawMessage `json:"proposed"`
}

type Answer struct {
	Complaints []Complaint `json:"complaints"`
	Planned    any         `json:"planned"`
	Replace    [][]string  `json:"replace"`
}

// Complaint is an error, and the names on the way to the field that it is about.
type Complaint struct {
	Text  string   `json:"text"`
	Names []string `json:"names"`
}

type packed struct {
	Msgpack []byte `json:"msgpack"`
}

type path struct {
	Steps []struct {
		Name string `json:"attribute_name"`
	} `json:"steps"`
}

type diagnostic struct {
	Severity  string `json:"severity"`
	Summary   string `json:"summary"`
	Detail    string `json:"detail"`
	Attribute path   `json:"attribute"`
}

type schemas struct {
	Resources map[string]resourceSchema `json:"resource_schemas"`
}

// Open returns the text of a schema dump of the providers that these commands serve.
func (p *Provider) Open(commands [][]string) (string, error) {
	p.Close()
	p.servers, p.resources = nil, map[string]resource{}
	all := schemas{map[string]resourceSchema{}}
	for _, command := range commands {
		s, own := &server{command: command}, schemas{}
		p.servers = append(p.servers, s)
		if err := s.call(getSchema, struct{}{}, &own); err != nil {
			return "", err
		}
		for name, schema := range own.Resources {
			all.Resources[name], p.resources[name] = schema, resource{s, schema.Block.valueType()}
		}
	}
	text, err := json.Marshal(provider.Object{"provider_schemas": map[string]schemas{"provider": all}})
	return string(text), err
}

func (p *Provider) Close() {
	for _, s := range p.servers {
		s.stop()
	}
}

func (s *server) stop() {
	if s.running != nil {
		s.running.stop()
		s.running = nil
	}
}

func (s *server) call(m method, request, response any) (err error) {
	if s.running == nil {
		if s.running, err = launch(s.command); err != nil {
			return failure.New(failure.Probe, "%v", err)
		}
	}
	if err := s.running.call(m, request, response); err != nil {
		s.stop()
		return failure.New(failure.Panic, "%s", status.Convert(err).Message())
	}
	return nil
}

func (p *Provider) Ask(q Question) (answer Answer, err error) {
	r, ok := p.resources[q.Resource]
	if !ok {
		return answer, fmt.Errorf("the provider has no resource %s", q.Resource)
	}
	request := provider.Object{"type_name": q.Resource, "client_capabilities": provider.Object{"write_only_attributes_allowed": true}}
	for key, given := range map[string]json.RawMessage{"config": q.Config, "prior_state": q.Prior, "proposed_new_state": q.Proposed} {
		if given != nil {
			if request[key], err = pack(given, r.valueType); err != nil {
				return answer, fmt.Errorf("the provider's own schema is another: %w", err)
			}
		}
	}
	var response struct {
		Diagnostics []diagnostic `json:"diagnostics"`
		Planned     packed       `json:"planned_state"`
		Replace     []path       `json:"requires_replace"`
	}
	asked := validate
	if q.Prior != nil {
		asked = plan
	}
	if err := r.server.call(asked, request, &response); err != nil {
		return answer, err
	}

	answer.Complaints, answer.Replace = []Complaint{}, [][]string{}
	for _, d := range response.Diagnostics {
		if d.Severity == "ERROR" {
			answer.Complaints = append(answer.Complaints, Complaint{d.Summary + ": " + d.Detail, d.Attribute.names()})
		}
	}
	for _, replaced := range response.Replace {
		answer.Replace = append(answer.Replace, replaced.names())
	}
	if planned, err := msgpack.Unmarshal(response.Planned.Msgpack, r.valueType); err == nil {
		answer.Planned = provider.FromCty(planned)
	}
	return answer, nil
}

func pack(given json.RawMessage, valueType cty.Type) (packed, error) {
	value, err := ctyjson.Unmarshal(given, valueType)
	if err != nil {
		return packed{}, err
	}
	bytes, err := msgpack.Marshal(value, valueType)
	return packed{bytes}, err
}

func (p path) names() []string {
	names := []string{}
	for _, step := range p.Steps {
		if step.Name != "" {
			names = append(names, step.Name)
		}
	}
	return names
}
