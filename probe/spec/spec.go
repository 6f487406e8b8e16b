// Package spec reads the schema of a case, and declares its resource as a provider's author would.
package spec

import (
	"sort"

	"bridgefuzz/probe/failure"
	"bridgefuzz/probe/linked"
	"bridgefuzz/probe/provider"
)

type SDK string

const (
	SDKv2     SDK = "sdkv2"
	Framework SDK = "framework"
)

// Schema is one entry of a case's schemas, with everything implicit spelled out.
type Schema struct {
	SDK     SDK        `json:"sdk"`
	Version int        `json:"version"`
	Bridge  bridgeSpec `json:"bridge"`
	Fields  fields     `json:"fields"`

	Upgrade      []provider.Migration `json:"upgrade"`
	PrivateState bool                 `json:"private_state"`
	Timeouts     bool                 `json:"timeouts"`
	// Resource names a linked provider's resource, whose code is to run in place of a stand-in.
	Resource string `json:"resource"`
}

// declarers has the SDKs that this build of the probe can run.
var declarers = map[SDK]func(*Schema) provider.Fields{SDKv2: declareSDKv2}

// Servers returns a provider for Terraform on each of those SDKs.
func Servers() map[SDK]provider.Server {
	servers := map[SDK]provider.Server{}
	for sdk, declare := range declarers {
		servers[sdk] = declare(&Schema{}).NewServer(provider.Name(sdk))
	}
	return servers
}

// Declare returns fields that their SDK's own validation accepts, with the code that goes with them.
// It must run under failure.Guard, since it may refuse the schema.
func (s *Schema) Declare(typeName string, role provider.Role) *provider.Served {
	if own := linked.Resource(s.Resource); own != nil {
		own.Type, own.Role = typeName, role
		return own
	} else if s.Resource != "" {
		failure.Refuse(failure.Unsupported, "no provider with a resource %s is linked: give --provider", s.Resource)
	}
	declare, ok := declarers[s.SDK]
	if !ok {
		failure.Refuse(failure.Unsupported, "this release of the bridge cannot run %s resources", s.SDK)
	}
	declared := declare(s)
	if refused := failure.Guard(declared.Validate); refused != nil {
		failure.Refuse(failure.InvalidSchema, "%s", refused.Text)
	}
	return &provider.Served{Type: typeName, Role: role, Fields: declared, Code: s.code()}
}

func (s *Schema) code() provider.Code {
	code := provider.Code{Reads: map[string]provider.Habit{}, Upgrade: s.Upgrade, PrivateState: s.PrivateState, Timeouts: s.Timeouts}
	for name, f := range s.Fields {
		if f.OnRead != "" {
			code.Reads[name] = f.OnRead
		}
		if f.OnPlan != nil {
			f.OnPlan.Field = name
			code.Rules = append(code.Rules, *f.OnPlan)
		}
	}
	sort.Slice(code.Rules, func(i, j int) bool { return code.Rules[i].Field < code.Rules[j].Field })
	return code
}

type kind string

const (
	kindString  kind = "string"
	kindBool    kind = "bool"
	kindInt     kind = "int"
	kindFloat   kind = "float"
	kindList    kind = "list"
	kindSet     kind = "set"
	kindMap     kind = "map"
	kindObject  kind = "object"
	kindDynamic kind = "dynamic"
)

type mode string

const (
	modeBlock     mode = "block"
	modeAttribute mode = "attribute"
	// A framework attribute whose type has objects, rather than one with nested attributes.
	modePlain mode = "plain"
)

type modifier string

const (
	requiresReplace             modifier = "requires_replace"
	requiresReplaceIfConfigured modifier = "requires_replace_if_configured"
	useStateForUnknown          modifier = "use_state_for_unknown"
)

type validation string

const validateNonEmpty validation = "non_empty"

type stateFunc string

const stateLower stateFunc = "lower"

type pulumiType string

const (
	pulumiString pulumiType = "string"
	pulumiAsset  pulumiType = "asset"
)

type fields map[string]*field

// field describes a field, or with only its first three members an element type.
type field struct {
	Type   kind   `json:"type"`
	Elem   *field `json:"elem"`
	Fields fields `json:"fields"`

	Mode          mode       `json:"mode"`
	Required      bool       `json:"required"`
	Optional      bool       `json:"optional"`
	Computed      bool       `json:"computed"`
	ForceNew      bool       `json:"force_new"`
	Sensitive     bool       `json:"sensitive"`
	WriteOnly     bool       `json:"write_only"`
	Default       any        `json:"default"`
	MinItems      int        `json:"min_items"`
	MaxItems      int        `json:"max_items"`
	ConflictsWith []string   `json:"conflicts_with"`
	ExactlyOneOf  []string   `json:"exactly_one_of"`
	RequiredWith  []string   `json:"required_with"`
	Validate      validation `json:"validate"`
	PlanModifiers []modifier `json:"plan_modifiers"`

	DefaultFunc      any               `json:"default_func"`
	DiffSuppress     provider.Sameness `json:"diff_suppress"`
	StateFunc        stateFunc         `json:"state_func"`
	InHash           bool              `json:"in_hash"`
	SemanticEquality provider.Sameness `json:"semantic_equality"`
	OnPlan           *provider.Rule    `json:"on_plan"`
	OnRead           provider.Habit    `json:"on_read"`
}

// element is the type of a collection's elements. Both SDKs take strings when none is given.
func (f *field) element() *field {
	switch {
	case f.Fields != nil:
		return &field{Type: kindObject, Fields: f.Fields}
	case f.Elem != nil:
		return f.Elem
	default:
		return &field{Type: kindString}
	}
}

// nested is the fields of the object in f, below any number of collections.
func (f *field) nested() fields {
	if f.Fields == nil && f.Elem != nil {
		return f.Elem.nested()
	}
	return f.Fields
}

// bridgeSpec is what a provider's author tells the bridge.
type bridgeSpec struct {
	PlanResourceChange  bool               `json:"plan_resource_change"`
	RawStateDelta       bool               `json:"raw_state_delta"`
	AccuratePreview     bool               `json:"accurate_preview"`
	DeleteBeforeReplace bool               `json:"delete_before_replace"`
	Typed               bool               `json:"typed"`
	Packaging           provider.Packaging `json:"packaging"`
	Fields              overrides          `json:"fields"`
}

type overrides map[string]override

type override struct {
	Name          string     `json:"name"`
	MaxItemsOne   *bool      `json:"max_items_one"`
	Default       any        `json:"default"`
	AutoName      bool       `json:"auto_name"`
	FromEnv       bool       `json:"from_env"`
	Type          pulumiType `json:"type"`
	OutputDefault any        `json:"output_default"`
	IsID          bool       `json:"is_id"`
	Fields        overrides  `json:"fields"`
}
