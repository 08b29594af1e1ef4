package reading

import (
	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/addr"
)

// PartsOf puts the address of a resource into the model's terms.
func PartsOf(r *planparse.Resource) eks.AddressParts {
	return eks.AddressParts{
		ModuleCalls: ModuleCalls(r.Module), BlockName: eks.AddressPart(r.Name), InstanceKey: eks.AddressPart(r.Key),
	}
}

// ModuleCalls lists the calls that lead an address.
func ModuleCalls(address string) []eks.ModuleCall {
	if address == "" {
		return nil
	}
	calls, _ := addr.CutModule(address)
	described := make([]eks.ModuleCall, len(calls))
	for i, call := range calls {
		described[i] = eks.ModuleCall{Name: eks.AddressPart(call.Name), InstanceKey: eks.AddressPart(call.Key)}
	}
	return described
}
