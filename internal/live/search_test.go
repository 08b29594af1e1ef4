package live_test

import (
	"encoding/json"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/gate"
	"github.com/eksgate/eksgate/internal/live"
	"github.com/eksgate/eksgate/internal/live/livetest"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/uses"
)

const policyARN = "arn:aws:iam::" + livetest.Account + ":policy/teams/Shared"

func touch(kind uses.Kind, text string) uses.Touch {
	at := reading.Place{Account: livetest.Account, Region: livetest.Region}
	object, _ := uses.Named(text, kind, at)
	return uses.Touch{Object: object, Place: at, Name: text, Address: "the.change"}
}

// oneOfEachLead touches nothing that a cluster uses, and so makes a search try everything.
func oneOfEachLead() []uses.Touch {
	return []uses.Touch{
		touch(uses.Policy, policyARN), touch(uses.Role, role("unused")), touch(uses.Subnet, "subnet-0"),
		touch(uses.SecurityGroup, "sg-0"), touch(uses.RouteTable, "rtb-0"), touch(uses.NATGateway, "nat-0"),
		touch(uses.Endpoint, "vpce-0"),
	}
}

// clustersReadInFull goes by a call that no search makes.
func clustersReadInFull(cloud *livetest.Cloud) (names []string) {
	for _, call := range cloud.Calls("eks:ListUpdates") {
		names = append(names, path.Base(call.Resource))
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

func launchTemplate(data string) string {
	return "<item><launchTemplateData>" + data + "</launchTemplateData></item>"
}

func diskWith(key string) string {
	return "<blockDeviceMappingSet><item><ebs><kmsKeyId>" + key + "</kmsKeyId></ebs></item></blockDeviceMappingSet>"
}

func trusting(kind, party string) string {
	return `{"Statement": [{"Effect": "Allow", "Principal": {"` + kind + `": "` + party + `"}}]}`
}

func TestFindsAClusterByWhateverItUses(t *testing.T) {
	const key = "arn:aws:kms:us-east-1:" + livetest.Account + ":key/1"
	for name, test := range map[string]struct {
		touch   uses.Touch
		isFound bool
	}{
		"its VPC":                      {touch(uses.VPC, "vpc-1"), true},
		"a subnet of it":               {touch(uses.Subnet, "subnet-1"), true},
		"a security group of it":       {touch(uses.SecurityGroup, "sg-1"), true},
		"a route table of it":          {touch(uses.RouteTable, "rtb-1"), true},
		"a NAT gateway of it":          {touch(uses.NATGateway, "nat-1"), true},
		"an endpoint of it":            {touch(uses.Endpoint, "vpce-1"), true},
		"its key":                      {touch(uses.Key, key), true},
		"its issuer":                   {touch(uses.Issuer, issuer), true},
		"its log group":                {touch(uses.LogGroup, "/aws/eks/prod/cluster"), true},
		"a launch template":            {touch(uses.LaunchTemplate, "lt-1"), true},
		"the key of its disks":         {touch(uses.Key, key+"1"), true},
		"the image of its nodes":       {touch(uses.Image, "ami-1"), true},
		"its role":                     {touch(uses.Role, "Prod-Cluster"), true},
		"the role of Auto Mode":        {touch(uses.Role, "auto"), true},
		"the role of a node group":     {touch(uses.Role, "node"), true},
		"the role of Fargate":          {touch(uses.Role, "fargate"), true},
		"the role of an add-on":        {touch(uses.Role, "addon"), true},
		"the role of an association":   {touch(uses.Role, "pods"), true},
		"the target of an association": {touch(uses.Role, "target"), true},
		"a role with an entry":         {touch(uses.Role, role("teams/ops")), true},
		"a user with an entry":         {touch(uses.User, "auditor"), true},
		"a role with a row":            {touch(uses.Role, "oncall"), true},
		"a role that trusts it":        {touch(uses.Role, "irsa"), true},
		"a policy of such a role":      {touch(uses.Policy, policyARN), true},

		"another VPC":         {touch: touch(uses.VPC, "vpc-2")},
		"another key":         {touch: touch(uses.Key, key+"0")},
		"another issuer":      {touch: touch(uses.Issuer, issuer+"2")},
		"another template":    {touch: touch(uses.LaunchTemplate, "lt-2")},
		"another role":        {touch: touch(uses.Role, "unused")},
		"a user named as one": {touch: touch(uses.User, "node")},
		"another policy":      {touch: touch(uses.Policy, policyARN+"2")},
	} {
		t.Run(name, func(t *testing.T) {
			cloud := healthy()
			prod := &cloud.Clusters[0]
			prod.Entries, prod.FargateProfiles["jobs"] = prod.Entries[:2], role("fargate")
			prod.Addons["coredns"]["serviceAccountRoleArn"] = role("addon")
			prod.PodIdentities[0]["targetRoleArn"] = role("target")
			prod.Fields["encryptionConfig"] = []fields{{"provider": fields{"keyArn": key}}}
			cloud.Clusters = append(cloud.Clusters, livetest.Cluster{Name: "other", Mode: eks.MixedMode})
			cloud.Add(role("irsa"), role("target"))
			cloud.Trust = map[string]string{
				role("irsa"):   trusting("Federated", "arn:aws:iam::"+livetest.Account+":oidc-provider/"+issuer),
				role("pods"):   trusting("Service", "pods.eks.amazonaws.com"),
				role("target"): trusting("AWS", role("pods")),
			}
			cloud.EC2["DescribeLaunchTemplateVersions"] = launchTemplate("<imageId>ami-1</imageId>" + diskWith(key+"1"))
			cloud.Attached = map[string][]string{policyARN: {"unused", "irsa"}}
			for _, list := range []string{"Subnets", "SecurityGroups", "RouteTables", "NatGateways", "VpcEndpoints"} {
				cloud.EC2["Describe"+list] = "<item><vpcId>vpc-1</vpcId></item>"
			}
			cloud.Start(t)
			snapshot := read(t, live.Request{Touched: live.Leads([]uses.Touch{test.touch})})
			equal(t, "problems and gaps", len(snapshot.Problems)+len(snapshot.Search.Gaps), 0)
			equal(t, "read in full", clustersReadInFull(cloud), map[bool][]string{true: {"prod"}}[test.isFound])
		})
	}
}

func TestARoleIsLookedForWhereverThereIsAHint(t *testing.T) {
	const farIssuer = "oidc.eks.eu-west-1.amazonaws.com/id/FAR"
	account := accountID(0)
	for name, test := range map[string]struct {
		trust, lastUsed string
		regions, want   []string
	}{
		"its provider's region": {want: []string{"us-east-1"}},
		"its issuer's": {
			trust: trusting("Federated", "arn:aws:iam::"+account+":oidc-provider/"+farIssuer),
			want:  []string{"eu-west-1", "us-east-1"},
		},
		"where a node last used it": {
			trust: trusting("Service", "ec2.amazonaws.com"), lastUsed: "eu-west-1",
			want: []string{"eu-west-1", "us-east-1"},
		},
		"not where a person last did": {
			trust: trusting("AWS", account), lastUsed: "eu-west-1", want: []string{"us-east-1"},
		},
		"the config's, in place of that": {
			trust: trusting("Service", "ec2.amazonaws.com"), lastUsed: "ap-south-1", regions: []string{"eu-west-1"},
			want: []string{"eu-west-1", "us-east-1"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			near, far, arn := placed(0, "us-east-1", 0), placed(0, "eu-west-1", 1), "arn:aws:iam::"+account+":role/node"
			near.Trust, near.LastUsed = map[string]string{arn: test.trust}, map[string]string{arn: test.lastUsed}
			livetest.StartFleet(t, near, far)
			changed := touch(uses.Role, arn)
			changed.Place.Account = account
			search := read(t, live.Request{
				Role: readerPattern, Touched: []uses.Touch{changed}, SearchRegions: test.regions,
			}).Search
			var regions []string
			for _, at := range search.Places {
				regions = append(regions, at.Region)
			}
			equal(t, "regions", regions, test.want)
			equal(t, "clusters found", len(search.Found), len(test.want)-1)
		})
	}
}

func TestASharedNetworkIsLookedForInTheAccountsOfTheConfig(t *testing.T) {
	owner, guest := placed(0, "us-east-1", 0), placed(1, "us-east-1", 1)
	livetest.StartFleet(t, owner, guest)
	shared := touch(uses.VPC, "vpc-1")
	shared.Place.Account = owner.Account
	read(t, live.Request{Role: readerPattern, Touched: []uses.Touch{shared}, SearchAccounts: []string{guest.Account}})
	equal(t, "read in full", clustersReadInFull(guest), []string{"prod"})
}

// edited writes a plan of the estate in which one text takes the place of another.
func edited(t *testing.T, change, old, text string) []string {
	t.Helper()
	plan := contentOf(t, estateData+"plans/"+change+".json")
	return []string{writeFile(t, "plan.json", strings.ReplaceAll(plan, old, text))}
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// trimmed writes a plan of the estate with the resources of one type alone, as if a state held nothing else.
func trimmed(t *testing.T, change, resourceType string) []string {
	t.Helper()
	var plan fields
	text, err := os.ReadFile(estateData + "plans/" + change + ".json")
	if err == nil {
		err = json.Unmarshal(text, &plan)
	}
	if err != nil {
		t.Fatal(err)
	}
	plan["resource_changes"] = slices.DeleteFunc(plan["resource_changes"].([]any), func(change any) bool {
		return change.(fields)["type"] != resourceType
	})
	delete(plan, "prior_state")
	delete(plan, "resource_drift")
	text, _ = json.Marshal(plan)
	return []string{writeFile(t, "plan.json", string(text))}
}

func TestAStateOfRoutesOrAttachmentsAloneFindsItsCluster(t *testing.T) {
	estate(t).Start(t)
	for _, test := range []struct{ change, resourceType, want string }{
		{"nat-gateway-removed", "aws_route", "error network-path-closed"},
		{"nat-gateway-removed", "aws_nat_gateway", "error network-path-closed"},
		{"node-policies-detached", "aws_iam_role_policy_attachment", "error role-policy-detached role/prod-node"},
	} {
		options := gate.Options{Live: true, Inputs: trimmed(t, test.change, test.resourceType)}
		r := checkEstate(t, "", options)
		equal(t, test.resourceType, verdicts(r), []string{test.want})
		equal(t, test.resourceType+" judged", r.Coverage.Judged, r.Coverage.Changes)
	}
}

func TestWhatLiveNodesLaunchFromMustStay(t *testing.T) {
	cloud := estate(t)
	prod := &cloud.Clusters[0]
	key := prod.Fields["encryptionConfig"].([]fields)[0]["provider"].(fields)["keyArn"].(string)
	delete(prod.Fields, "encryptionConfig")
	prod.GroupFields["general"]["launchTemplate"] = fields{"id": "lt-1", "version": "3"}
	cloud.EC2["DescribeLaunchTemplateVersions"] = launchTemplate(diskWith(key))
	cloud.Start(t)
	r := checkEstate(t, "key-disabled", gate.Options{Live: true})
	equal(t, "verdicts", verdicts(r), []string{"error dependency-removed"})
	contains(t, said(r), "node group prod:general still names it in launch_template")
}

func TestAChangeIsUnrelatedOnlyIfTheSearchCouldHaveTold(t *testing.T) {
	estate(t).Start(t)
	r := checkEstate(t, "ok-other-role-retrusted", gate.Options{Live: true})
	equal(t, "unrelated roles", r.Coverage.Unrelated, 1)

	asProfiles := strings.NewReplacer("aws_iam_role_policy_attachment", "aws_iam_instance_profile",
		`"policy_arn":"arn:aws:iam::aws:policy/`, `"name":"`)
	text := asProfiles.Replace(contentOf(t, estateData+"plans/node-policies-detached.json"))
	plan := []string{writeFile(t, "plan.json", text)}
	contains(t, strings.Join(notJudged(checkEstate(t, "", gate.Options{Live: true, Inputs: plan})), "\n"),
		"the account does not show whether a cluster uses it")
}

func TestAPlanThatCanTouchNoClusterMakesNoCall(t *testing.T) {
	cloud := estate(t)
	cloud.Start(t)
	for name, plan := range map[string][]string{
		"no change":    trimmed(t, "key-disabled", "aws_iam_role"),
		"another type": edited(t, "key-disabled", "aws_kms_key", "aws_cloudwatch_event_rule"),
	} {
		r := checkEstate(t, "", gate.Options{Live: true, Inputs: plan})
		equal(t, name, r.ExitCode(), 0)
		contains(t, said(r), "no change can touch a cluster, so AWS was not read")
	}
	equal(t, "calls", cloud.Calls(""), nil)
}

func TestSaysWhereItLookedAndWhyItReadACluster(t *testing.T) {
	estate(t).Start(t)
	contains(t, said(checkEstate(t, "key-disabled", gate.Options{Live: true})),
		"in us-east-1 of account "+livetest.Account+". Nothing that was read ties them to other",
		"cluster prod in us-east-1 was read, since aws_kms_key.secrets touches the KMS key that it uses")
	elsewhere := gate.Options{Live: true, Inputs: edited(t, "irsa-trust-broken", "amazonaws.com/id/", "amazonaws.com/id/0")}
	contains(t, strings.Join(notJudged(checkEstate(t, "", elsewhere)), "\n"),
		"aws_iam_role.api: no cluster was found with the issuer oidc.eks.us-east-1.")
}

func TestASearchThatIsRefusedNeverPasses(t *testing.T) {
	for _, action := range []string{
		"eks:ListClusters", "eks:DescribeCluster", "iam:GetRole", "eks:ListAccessEntries", "eks:ListNodegroups",
		"eks:DescribeNodegroup", "eks:ListFargateProfiles", "eks:ListAddons",
	} {
		t.Run(action, func(t *testing.T) {
			cloud := estate(t)
			cloud.Faults = refusing(action)
			cloud.Start(t)
			r := checkEstate(t, "ok-other-role-retrusted", gate.Options{Live: true})
			equal(t, "exit status", r.ExitCode(), 2)
			contains(t, r.Problems[0], action, "--cluster")
		})
	}
}

func TestNamingAClusterTakesThePlaceOfTheSearch(t *testing.T) {
	cloud := estate(t)
	cloud.Faults = refusing("eks:ListClusters")
	cloud.Start(t)
	r := checkEstate(t, "key-disabled", gate.Options{Live: true, Clusters: []string{"prod"}})
	equal(t, "verdicts", verdicts(r), []string{"error kms-key-lost"})
}

func TestAChangeInAnAccountThatCannotBeReadNeverPasses(t *testing.T) {
	estate(t).Start(t)
	plan := edited(t, "nat-gateway-removed", livetest.Account, accountID(7))
	r := checkEstate(t, "", gate.Options{Live: true, Inputs: plan})
	equal(t, "problems", len(r.Problems), 1)
	contains(t, r.Problems[0], accountID(7), "live.role", "--cluster")
}

func TestAClusterThatAdmitsNoReaderStopsOnlyWhatARowMayRestOn(t *testing.T) {
	cloud := estate(t)
	cloud.Clusters[1].Mode, cloud.Faults = eks.MixedMode, refusing(livetest.GetAWSAuth)
	cloud.Start(t)
	r := checkEstate(t, "ok-other-role-retrusted", gate.Options{Live: true})
	contains(t, strings.Join(r.Problems, "\n"), "aws_iam_role.reports may touch, as aws-auth on cluster other")

	r = checkEstate(t, "ok-other-role-retrusted", skipping(t, "kubernetes"))
	equal(t, "exit status when skipped", r.ExitCode(), 0)
	equal(t, "not judged", notJudged(r), []string{"aws_iam_role.reports: live.skip leaves out aws-auth on cluster other"})

	r = checkEstate(t, "node-policies-detached", gate.Options{Live: true})
	equal(t, "exit status of a detachment", r.ExitCode(), 1)
	contains(t, said(r), "aws-auth on cluster other could not be read")
}
