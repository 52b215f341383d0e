from correlation_peers import *
