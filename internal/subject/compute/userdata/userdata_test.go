package userdata

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/tf/val"
)

const (
	config = "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n  cluster:\n    name: shop\n"
	script = "#!/bin/bash\n# not nodeadm\n/etc/eks/bootstrap.sh shop\n"
	rocket = "[settings.kubernetes]\ncluster-name = \"shop\"\n"
)

func archive(typesAndBodies ...string) string {
	var parts []val.Value
	for i := 0; i < len(typesAndBodies); i += 2 {
		parts = append(parts, val.Object(map[string]val.Value{
			"content_type": val.String(typesAndBodies[i]), "content": val.String(typesAndBodies[i+1]),
		}))
	}
	return Archive(parts)
}

func encoded(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return packed.String()
}

func read(text string) Content {
	if strings.Contains(text, val.Hole) {
		return Read(val.String(val.Pack(text, false)))
	}
	return Read(val.String(encoded(text)))
}

func summary(c Content) string {
	var words []string
	for _, part := range []struct {
		word  string
		holds bool
	}{
		{"open", c.Open}, {"mergeable", c.Mergeable}, {"bootstrap", strings.Contains(c.Script, "bootstrap.sh")},
		{"comment", strings.Contains(c.Script, "nodeadm")}, {"config", len(c.NodeConfigs) > 0},
		{"settings", c.Settings.Set()}, {"bad", c.BadNodeConfig || c.BadTOML},
	} {
		if part.holds {
			words = append(words, part.word)
		}
	}
	return strings.Join(words, " ")
}

func TestWhatUserDataHolds(t *testing.T) {
	both := archive("text/x-shellscript", script, nodeConfigType+"; charset=utf-8", config)
	for what, c := range map[string][2]string{
		"nothing":                 {"", "mergeable"},
		"a script":                {script, "bootstrap"},
		"a bare NodeConfig":       {"---\n" + config, "config"},
		"one in JSON":             {`{"apiVersion":"node.eks.aws/v1alpha1","kind":"NodeConfig"}`, "config"},
		"one that a script holds": {"#!/bin/sh\ncat <<E\n" + config + "E", ""},
		"an archive":              {both, "mergeable bootstrap config"},
		"saved on Windows":        {"\ufeff" + strings.ReplaceAll(strings.ReplaceAll(both, "\r", ""), "\n", "\r\n"), "mergeable bootstrap config"},
		"gzipped":                 {gzipped(both), "bootstrap config"},
		"indented":                {"  " + strings.ReplaceAll(archive(nodeConfigType, config), "\n", "\n  "), "mergeable"},
		"an encoded part":         {archive(nodeConfigType, encoded(config)), "mergeable config"},
		"a part of another type":  {archive("text/plain", config), "mergeable"},
		"bad YAML":                {archive(nodeConfigType, config+" x: [\n"), "mergeable bad"},
		"no kind":                 {archive(nodeConfigType, "spec: {}"), "mergeable bad"},
		"an unknown value":        {strings.Replace(config, "shop", val.Hole, 1), "config"},
		"an unknown part":         {archive(nodeConfigType, val.Hole), "open mergeable"},
		"an unknown type":         {archive(val.Hole, config), "open mergeable"},
		"an unknown line":         {"#!/bin/sh\n  " + val.Hole, "open mergeable"},
		"TOML":                    {rocket, "settings"},
		"bad TOML":                {rocket + rocket, "bad"},
		"TOML and unknown lines":  {rocket + val.Hole, "open mergeable settings"},
		"an unknown number":       {rocket + "max-pods = " + val.Hole, "open mergeable"},
		"a bomb":                  {gzipped(strings.Repeat("a", 1<<22)), "open mergeable"},
	} {
		if got := summary(read(c[0])); got != c[1] {
			t.Errorf("%s: got %q, want %q", what, got, c[1])
		}
	}
}

func TestEachFormatRegistersTheSameNode(t *testing.T) {
	const flags = "--node-labels=team=batch,a.b/c=" + val.Hole + " --register-with-taints=team=batch:NoSchedule,$X:NoExecute"
	for what, got := range map[string]Registration{
		"script": read("#!/bin/sh\n# --node-labels=old=1\nbootstrap.sh --kubelet-extra-args '" + flags + "'").OfScript(),
		"NodeConfig": read(config + "  kubelet:\n    flags: ['--node-labels=team=batch,a.b/c=$(x)']\n    config:\n" +
			"      registerWithTaints: [{key: team, value: batch, effect: NoSchedule}]").OfNodeConfigs(),
		"TOML": read(rocket + "node-labels = {team = 'batch', 'a.b/c' = '" + val.Hole + "'}\n" +
			"node-taints = {team = ['batch:NoSchedule']}").OfSettings(),
	} {
		want := "map[a.b/c:" + val.Hole + " team:batch] false [{team batch NoSchedule <nil>}]"
		if got := fmt.Sprint(got.Labels, got.Partial, got.Taints); got != want {
			t.Errorf("%s: got %s", what, got)
		}
	}
}

// Any text can be read, and gzip changes nothing but whether EKS can merge it.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{config, script, rocket, archive(nodeConfigType, config, "text/plain", val.Hole)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		c := read(text)
		c.OfScript()
		c.OfNodeConfigs()
		c.OfSettings()
		if strings.HasPrefix(text, "\x1f\x8b") || len(text) > longest {
			return
		}
		zipped := Read(val.String(encoded(gzipped(text))))
		if zipped.Mergeable || zipped.Script != c.Script || !reflect.DeepEqual(zipped.NodeConfigs, c.NodeConfigs) {
			t.Errorf("gzipped it is %q, and plain %q", summary(zipped), summary(c))
		}
	})
}
