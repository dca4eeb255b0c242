package connect

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"os"
	"os/user"
	"strconv"
	"strings"
)

// address is what a connection string says.
type address struct {
	host, port           string
	tls                  bool
	user, agent, session string
	// headers has names and values in turn.
	headers []string
}

// parseAddress reads sc://host:port/;name=value. Its errors quote no value, since one may be a secret.
func parseAddress(text string) (a address, _ error) {
	server, parameters, _ := strings.Cut(text, ";")
	u, err := url.Parse(server)
	if err != nil || u.Scheme != "sc" || u.Hostname() == "" || strings.TrimSuffix(server, "/") != "sc://"+u.Host {
		return a, errors.New("the address must look like sc://host:15002 or sc://host:443/;use_ssl=true;token=SECRET")
	}
	a = address{host: u.Hostname(), port: cmp.Or(u.Port(), "15002"), agent: "quoll"}
	if me, err := user.Current(); err == nil {
		a.user = me.Username
	}
	token, chosen := os.Getenv("SPARK_CONNECT_AUTHENTICATE_TOKEN"), false
	for parameter := range strings.FieldsFuncSeq(parameters, func(r rune) bool { return r == ';' }) {
		name, value, paired := strings.Cut(parameter, "=")
		if value, err = url.PathUnescape(value); err != nil || !paired || name == "" {
			return a, errors.New("each parameter of the address must be name=value, with ; and % in a value as %3B and %25")
		}
		switch name {
		case "use_ssl":
			if a.tls, err = strconv.ParseBool(value); err != nil {
				return a, errors.New("use_ssl must be true or false")
			}
			chosen = true
		case "token":
			token = value
		case "user_id":
			a.user = value
		case "user_agent":
			a.agent = value
		case "session_id":
			a.session = value
		case "grpc_max_message_size": // any size is taken
		default:
			a.headers = append(a.headers, name, value)
		}
	}
	if token == "" {
		return a, nil
	}
	if a.headers = append(a.headers, "authorization", "Bearer "+token); !a.isLoopback() {
		if chosen && !a.tls {
			return a, fmt.Errorf("a token for %s needs TLS; leave out use_ssl=false", a.host)
		}
		a.tls = true
	}
	return a, nil
}

func (a address) isLoopback() bool {
	ip, _ := netip.ParseAddr(a.host)
	return a.host == "localhost" || ip.IsLoopback()
}

func (a address) String() string { return net.JoinHostPort(a.host, a.port) }
