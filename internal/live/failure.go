package live

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"

	"github.com/aws/smithy-go"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/support/iamarn"
)

var errEmptyAnswer = errors.New("the answer was empty")

// isNotFound goes by the error's code, as the SDK has types only for the errors that an operation declares.
func isNotFound(err error) bool {
	api, ok := errors.AsType[smithy.APIError](err)
	if !ok {
		return false
	}
	lacksCluster := api.ErrorCode() == "ClientException" && strings.Contains(api.ErrorMessage(), "No cluster found")
	return lacksCluster || api.ErrorCode() == "ResourceNotFoundException" || api.ErrorCode() == "NoSuchEntity"
}

// reason words a failure by the IAM action behind it, without the request IDs that differ on every run.
func reason(err error) string {
	text := err.Error()
	if api, ok := errors.AsType[smithy.APIError](err); ok {
		text = strings.TrimSuffix(api.ErrorCode()+": "+api.ErrorMessage(), ": ")
	} else if network, ok := errors.AsType[net.Error](err); ok && network.Timeout() {
		text = "no answer in time"
	} else if request, ok := errors.AsType[*url.Error](err); ok {
		text = request.Err.Error()
	}
	if operation, ok := errors.AsType[*smithy.OperationError](err); ok {
		return strings.ToLower(operation.ServiceID) + ":" + operation.OperationName + " failed: " + text
	}
	return text
}

// misses gathers the principals for which one kind of read failed, so that one denial is told once.
type misses struct {
	names []string
	first error
}

func (m *misses) add(arn string, err error) {
	m.names = append(m.names, iamarn.Short(arn))
	if m.first == nil {
		m.first = err
	}
}

func (m *misses) String() string {
	const shown = 3
	if len(m.names) <= shown {
		return strings.Join(m.names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(m.names[:shown], ", "), len(m.names)-shown)
}

// errSkipped stands for the failure of a read that is not tried.
var errSkipped = errors.New("live.skip names it")

// recordUnread records what went unread, if there is an error. The cluster is empty for what belongs to the account.
func recordUnread(found *fact.Inventory, cluster fact.ClusterRef, part eks.LivePart, what string, err error) {
	if err != nil {
		fact.Add(found, unread(cluster, part, what, err))
	}
}

func unread(cluster fact.ClusterRef, part eks.LivePart, what string, err error) fact.Unknown {
	if cluster.Name != "" {
		what += " on cluster " + cluster.Name
	}
	return fact.Unknown{Concerns: cluster, Unknown: eks.Unknown{Attribute: what, Part: part, Error: reason(err)}}
}
