// Package network knows the subnets that a cluster lives in.
package network

import (
	"github.com/eksgate/eksgate/internal/domain"
)

// Domain is the subject of networks.
var Domain = domain.Domain{
	Types:       map[string]domain.Shape{"aws_subnet": "availability_zone:string"},
	Predictions: map[string]domain.Prediction{"aws_subnet.id": domain.PredictID},
	Read:        func(rd *domain.Reader) { domain.Record(rd, rd.All("aws_subnet"), readSubnet) },
	Describe:    describeZones,
}
