package userdata

import (
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/eksgate/eksgate/internal/tf/val"
)

// Registration is what user data tells a kubelet to register its node with.
type Registration struct {
	// Labels has a hole for a value that is unknown. A label whose key is unknown is left out, and sets Partial.
	Labels  map[string]string
	Partial bool
	Taints  []corev1.Taint
}

var (
	labelFlag = regexp.MustCompile(`--node-labels[= ]\\?["']?([^\s"'\\]+)`)
	taintFlag = regexp.MustCompile(`--register-with-taints[= ]\\?["']?([^\s"'\\]+)`)
)

// variable marks what a shell or the apply fills in.
const variable = "$"

// OfScript reads the kubelet's flags in the scripts.
func (c Content) OfScript() Registration {
	r := Registration{Labels: map[string]string{}}
	r.addFlags(c.Script)
	return r
}

// OfNodeConfigs reads the kubelet's flags and configuration in the NodeConfigs.
func (c Content) OfNodeConfigs() Registration {
	r := Registration{Labels: map[string]string{}}
	for _, config := range c.NodeConfigs {
		kubelet := config.Get("spec", "kubelet")
		r.Partial = r.Partial || !kubelet.Get("flags").Known()
		for _, flag := range kubelet.Get("flags").Items() {
			r.addFlags(flag.Outline())
		}
		for _, taint := range kubelet.Get("config", "registerWithTaints").Items() {
			r.addTaint(taint.Get("key").Outline(), taint.Get("value").Outline()+":"+taint.Get("effect").Outline())
		}
	}
	return r
}

// OfSettings reads Bottlerocket's settings.
func (c Content) OfSettings() Registration {
	r := Registration{Labels: map[string]string{}}
	labels := c.Settings.Get("settings", "kubernetes", "node-labels")
	for _, key := range labels.Keys() {
		r.addLabel(key, labels.Get(key).Text())
	}
	taints := c.Settings.Get("settings", "kubernetes", "node-taints")
	for _, key := range taints.Keys() {
		for _, rest := range taints.Get(key).Leaves() {
			r.addTaint(key, rest.Text())
		}
	}
	return r
}

func (r *Registration) addFlags(text string) {
	text = strings.ReplaceAll(text, val.Hole, variable)
	for _, flag := range labelFlag.FindAllStringSubmatch(text, -1) {
		for label := range strings.SplitSeq(flag[1], ",") {
			key, value, _ := strings.Cut(label, "=")
			r.addLabel(key, value)
		}
	}
	for _, flag := range taintFlag.FindAllStringSubmatch(text, -1) {
		for taint := range strings.SplitSeq(flag[1], ",") {
			pair, effect, _ := strings.Cut(taint, ":")
			key, value, _ := strings.Cut(pair, "=")
			r.addTaint(key, value+":"+effect)
		}
	}
}

// wellFormed fits the key of a label or taint, and so nothing that is still to be filled in.
var wellFormed = regexp.MustCompile(`^([a-z0-9.-]{1,253}/)?[\w.-]{1,63}$`)

func isUnknown(text string) bool { return strings.ContainsAny(text, variable+"`(") }

func (r *Registration) addLabel(key, value string) {
	switch {
	case !wellFormed.MatchString(key):
		r.Partial = true
	case isUnknown(value):
		r.Labels[key] = val.Hole
	default:
		r.Labels[key] = value
	}
}

// addTaint takes the rest as VALUE:EFFECT. A taint with an unknown part is left out, and so keeps no pod away.
func (r *Registration) addTaint(key, rest string) {
	if value, effect, _ := strings.Cut(rest, ":"); wellFormed.MatchString(key) && !isUnknown(rest) {
		r.Taints = append(r.Taints, corev1.Taint{Key: key, Value: value, Effect: corev1.TaintEffect(effect)})
	}
}
